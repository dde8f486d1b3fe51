import * as assert from "uvu/assert";
import { type LoadOptions, loadConfiguration } from "../../lib/hcl/index.js";
import type { Diagnostic } from "../../lib/model/diagnostic.js";
import { type EngineName, runEngine } from "../support/engines.js";
import { tempDirectory } from "../support/files.js";

export type Files = string | Record<string, string | Uint8Array>;

/** With TFSYNTH_ALL_HCL=1, every case goes to the engines and the random tests run longer. */
export const exhaustive = Boolean(process.env.TFSYNTH_ALL_HCL);

/** Every `step`th item, or all of them in an exhaustive run. */
export function sample<T>(items: readonly T[], step: number): T[] {
  return items.filter((_, index) => exhaustive || index % step === 0);
}

export function folderOf(files: Files): string {
  return tempDirectory(typeof files === "string" ? { "main.tf": files } : files);
}

export function load(files: Files, options: Partial<LoadOptions> = {}) {
  const directory = folderOf(files);
  return { directory, ...loadConfiguration(directory, { engine: "terraform", ...options }) };
}

export function loadValid(files: Files, options: Partial<LoadOptions> = {}) {
  const { module, diagnostics } = load(files, options);
  assert.equal(summarize(diagnostics), []);
  return module;
}

export function summarize(diagnostics: readonly Diagnostic[]): string[] {
  return diagnostics.map(({ code, message, location }) => `${location.line}:${location.column} ${code}: ${message}`);
}

/** The type and value of each output, for a configuration that needs no provider. */
export function outputsOf(engine: EngineName, directory: string): Record<string, { type: unknown; value: unknown }> {
  runEngine(engine, directory, "apply", "-auto-approve");
  return JSON.parse(runEngine(engine, directory, "output", "-json"));
}

/** What a plan would do, as `update terraform_data.a`. Reads are left out: a check's data source has one in every run. */
export function plannedChanges(engine: EngineName, directory: string): string[] {
  const lines = runEngine(engine, directory, "plan", "-json").trim().split("\n");
  const messages = lines.map((line) => JSON.parse(line));
  assert.ok(messages.some(({ type }) => type === "change_summary"));
  const changes = messages.flatMap(({ type, change, outputs = {} }) =>
    type === "planned_change"
      ? `${change.action} ${change.resource.addr}`
      : Object.keys(outputs).map((name) => `${outputs[name].action} output.${name}`),
  );
  return changes.filter((change) => !/^(noop|read) /.test(change)).sort();
}

export function assertFormatted(engine: EngineName, directory: string): void {
  runEngine(engine, directory, "fmt", "-check", "-diff", "-recursive");
}
