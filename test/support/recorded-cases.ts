import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { EngineName } from "./engines.js";
import { repositoryRoot } from "./files.js";

export type Verdict = "ok" | "cycle" | "error";

/** What one engine said about a configuration. */
export interface Recording {
  readonly validate: Verdict;
  readonly plan: Verdict;
  /** The title of its first error. */
  readonly summary: string | null;
  /** The nodes in its cycle error, under its own names for them. */
  readonly cycle: readonly string[] | null;
}

/** A small configuration, with what Terraform 1.15.5 and OpenTofu 1.11.5 said about it. */
export interface RecordedCase extends Record<EngineName, Recording> {
  readonly name: string;
  readonly about: string;
  /** Copy it before running an engine there. */
  readonly directory: string;
  /** What `terraform graph -type=plan` printed, where that was kept. */
  readonly dot: string | undefined;
}

export const recordedCases: readonly RecordedCase[] = ["cases", "probes"].flatMap((group) => {
  const parent = join(repositoryRoot, "test", "fixtures", "graph", group);
  return readdirSync(parent)
    .sort()
    .map((name) => {
      const directory = join(parent, name);
      const dotFile = join(directory, "graph.dot");
      const dot = existsSync(dotFile) ? readFileSync(dotFile, "utf8") : undefined;
      return { name, directory, dot, ...JSON.parse(readFileSync(join(directory, "expected.json"), "utf8")) };
    });
});

export function recordedCase(name: string): RecordedCase {
  const found = recordedCases.find((candidate) => candidate.name === name);
  if (!found) throw new Error(`There is no recorded case named ${name}`);
  return found;
}
