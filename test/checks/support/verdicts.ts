import { join } from "node:path";
import { type EngineName, tryEngine } from "../../support/engines.js";
import { tempDirectory, writeFiles } from "../../support/files.js";
import type { Case } from "./cases.js";

type Trial = Pick<Case, "files" | "root" | "command">;

/** The engine's first error for each case that it refuses. Those that can share a run are modules of one root. */
export function refusals<T extends Trial>(engine: EngineName, cases: readonly T[]): Map<T, string> {
  const refused = new Map<T, string>();
  for (const each of cases.filter(({ root }) => root)) {
    const directory = tempDirectory(each.files);
    const first = errorsOf(engine, directory, "init")[0] ?? errorsOf(engine, directory, each.command)[0];
    if (first) refused.set(each, first);
  }
  for (const command of ["validate", "plan"] as const) {
    const batch = cases.filter((each) => !each.root && each.command === command);
    runTogether(engine, batch, command, refused);
  }
  return refused;
}

/** An error in one phase hides those of the next, so the culprits are taken out until the rest passes. */
function runTogether(engine: EngineName, cases: Trial[], command: Case["command"], refused: Map<Trial, string>) {
  const directory = tempDirectory();
  for (const [index, { files }] of cases.entries()) writeFiles(join(directory, `case${index}`), files);
  let initialised = false;
  for (let left = cases; left.length > 0; ) {
    const calls = left
      .map((each) => `case${cases.indexOf(each)}`)
      .map((id) => `module "${id}" { source = "./${id}" }\n`);
    writeFiles(directory, { "main.tf": calls.join("") });
    let errors: string[] = initialised ? [] : errorsOf(engine, directory, "init");
    initialised = errors.length === 0;
    if (initialised) errors = errorsOf(engine, directory, command);
    if (errors.length === 0) return;
    for (const error of errors) {
      const culprit = left.length === 1 ? left[0] : cases[Number(/\bcase(\d+)\b/.exec(error)?.[1])];
      if (culprit && !refused.has(culprit)) refused.set(culprit, error);
    }
    const rest = left.filter((each) => !refused.has(each));
    if (rest.length === left.length) throw new Error(`No case is named in:\n${errors.join("\n")}`);
    left = rest;
  }
}

const FLAGS = { init: ["-backend=false"], validate: [], plan: [], apply: ["-auto-approve"] };

function errorsOf(engine: EngineName, directory: string, command: keyof typeof FLAGS): string[] {
  const run = tryEngine(engine, directory, command, ...FLAGS[command]);
  if (run.status === 0) return [];
  const errors = run.stderr.split(/^(?=Error: |Warning: )/m).filter((part) => part.startsWith("Error: "));
  if (errors.length === 0) throw new Error(`${engine} failed without an error:\n${run.stderr}`);
  return errors;
}
