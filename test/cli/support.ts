import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import type { Diagnostic } from "../../lib/model/diagnostic.js";
import { synth } from "../support/cli.js";

/** An entry with one stack, dev. `body` starts on line 3. */
export function program(body: string, imports = ""): string {
  return `import { App, Output, Stack, TerraformData, Variable, at, bind, defineModule, forward, t, tpl } from "tfsynth"; ${imports}
const app = new App(); const stack = new Stack(app, "dev");
${body}
export default app;
`;
}

/** Synthesizes, which must succeed, and gives the values of stack dev's outputs. */
export function outputsOf(directory: string, args: string[] = []): Record<string, unknown> {
  const { status, stderr } = synth(directory, args);
  assert.is(status, 0, stderr);
  return writtenOutputs(directory);
}

export function writtenOutputs(directory: string): Record<string, unknown> {
  const { output } = JSON.parse(readFileSync(join(directory, "synth.out/dev/main.tf.json"), "utf8"));
  return Object.fromEntries(Object.entries<{ value: unknown }>(output).map(([name, { value }]) => [name, value]));
}

export function diagnose(directory: string, args: string[] = []): { status: number | null; diagnostics: Diagnostic[] } {
  const { status, stdout, stderr } = synth(directory, [...args, "--json"]);
  assert.match(stdout, /^\{/, stderr);
  return { status, ...JSON.parse(stdout) };
}

/** A diagnostic's code and place, as in `syntax main.ts:3:7`. */
export function brief({ code, location: { file, line, column } }: Diagnostic): string {
  return `${code} ${file}:${line}:${column}`;
}
