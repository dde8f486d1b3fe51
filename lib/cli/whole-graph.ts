import { type DiagnosticCode, hasErrors } from "../model/diagnostic.js";
import { SynthError } from "../model/synth-error.js";
import { report } from "./report.js";
import { type Analysis, analyze, type Target } from "./target.js";
import { counted, tell } from "./terminal.js";

/** After these, blocks or references are missing from the graph, and an answer drawn from it could be wrong. */
const GAPS: ReadonlySet<DiagnosticCode> = new Set([
  "syntax",
  "limit",
  "project",
  "exception",
  "duplicate-address",
  "invalid-name",
  "foreign-reference",
  "escaped-iterator",
  "unbound-forward",
  "module-not-installed",
]);

/** For the commands that show the graph. They go on after errors that leave it whole, cycles above all. */
export async function analyzeForGraph(target: Target): Promise<Analysis> {
  const analysis = await analyze(target);
  const gaps = analysis.diagnostics.filter(({ code }) => GAPS.has(code));
  if (hasErrors(gaps)) throw new SynthError(analysis.diagnostics);
  await report(gaps);
  const errors = analysis.diagnostics.filter(({ severity }) => severity === "error").length;
  if (errors > 0) tell(`The configuration has ${counted(errors, "error")}; see \`synth check\`.`);
  return analysis;
}
