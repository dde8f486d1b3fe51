// Writes the table of functions and their declarations from the pinned engines: `npm run generate:functions`.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { runEngine } from "../../test/support/engines.js";
import { printDeclarations } from "./declarations.js";
import { readSignatures } from "./metadata.js";
import { printTable } from "./table.js";

/** What each generated file must hold, by its path. */
export function generateFunctionFiles(): Map<string, string> {
  const signatures = readSignatures(runEngine);
  const inLibrary = (path: string): string => fileURLToPath(new URL(`../../lib/${path}`, import.meta.url));
  return new Map([
    [inLibrary("model/function-table.ts"), printTable(signatures)],
    [inLibrary("dsl/functions/generated.ts"), printDeclarations(signatures)],
  ]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of generateFunctionFiles()) writeFileSync(path, text);
}
