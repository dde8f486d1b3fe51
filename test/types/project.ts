import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bindingsProject } from "../support/bindings.js";
import { repositoryRoot } from "../support/files.js";

/** The TypeScript files of a folder of this checkout, by name. */
export function sourcesIn(folder: string): Record<string, string> {
  const names = readdirSync(join(repositoryRoot, folder)).filter((name) => name.endsWith(".ts"));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(repositoryRoot, folder, name), "utf8")]));
}

export function tsc(compiler: string, project: string, ...args: string[]): string {
  const program = join(repositoryRoot, "node_modules", compiler, "bin", "tsc");
  const { stdout, stderr } = spawnSync(process.execPath, [program, ...args], { cwd: project, encoding: "utf8" });
  return stdout + stderr;
}

/** A user's project with the bindings of aws, and the settings that this compiler's `--init` writes. */
export function initializedProject(compiler: string, files: Record<string, string>): string {
  const project = bindingsProject(["aws"], files);
  tsc(compiler, project, "--init");
  return project;
}
