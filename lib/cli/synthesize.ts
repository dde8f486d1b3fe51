import { writeOutput } from "../synth/output-folder/index.js";
import { type Compiled, type CompileOptions, compile } from "./compile.js";
import type { Project } from "./project.js";
import { fails, type ReportOptions, report } from "./report.js";

/** Compiles the project, writes its output and reports. Gives nothing if that has failed. */
export async function synthesizeProject(
  project: Project,
  options: CompileOptions & ReportOptions,
): Promise<Compiled | undefined> {
  const compiled = await compile(project, options);
  const { compilation, outdir } = compiled;
  const fromWriting = fails(compilation.diagnostics, options) ? [] : writeOutput(outdir, compilation.files());
  return (await report([...compilation.diagnostics, ...fromWriting], options)) === 0 ? compiled : undefined;
}
