import { rmSync } from "node:fs";
import { join } from "node:path";
import { findCycles } from "../../lib/graph/index.js";
import { type EngineName, runEngine, tryEngine } from "../support/engines.js";
import { tempDirectory } from "../support/files.js";
import { type Configuration, toHcl } from "../support/random-configuration/index.js";
import { analyze, differences, differencesFromDot, idFromEngine } from "./support.js";

export interface Comparison {
  readonly cyclic: number;
  /** Those of the cyclic ones for which the engine prints no graph. */
  readonly stoppedAtInit: number;
  readonly disagreements: readonly string[];
}

/**
 * Compares our verdict on each configuration with the engine's, and for Terraform the cycles' members and reachability.
 * The engine gets them all in one folder, where it lists every cycle, and then again without the cyclic ones.
 */
export function compareWithEngine(engine: EngineName, configurations: readonly Configuration[]): Comparison {
  const directory = tempDirectory(Object.assign({}, ...configurations.map(toHcl)));
  const { status, stderr } = tryEngine(engine, directory, "init");
  if (status !== 0) return compareAfterFailedInit(engine, configurations, stderr);
  const theirCycles = errorsOf(engine, directory).flatMap(membersOfCycle);
  const disagreements: string[] = [];

  if (engine === "terraform") {
    const { graph } = analyze(directory);
    const ourCycles = findCycles(graph).map(({ members }) => members.join(", "));
    disagreements.push(...differences(new Set(ourCycles), new Set(theirCycles)));
    disagreements.push(
      ...differencesFromDot(graph, runEngine(engine, directory, "graph", "-type=plan", "-draw-cycles")),
    );
  }

  let cyclic = 0;
  for (const configuration of configurations) {
    const { seed, prefix } = configuration;
    const theirs = theirCycles.filter((members) => members.includes(`.${prefix}`)).map(() => "cycle");
    const { diagnostics } = analyze(tempDirectory(toHcl(configuration)), engine);
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    if (errors.map(({ code }) => code).join() !== theirs.join()) {
      const ours = errors.map(({ message }) => message).join("; ");
      disagreements.push(`seed ${seed}: ${engine} finds ${theirs.length} cycles, and we say: ${ours}`);
    }
    if (theirs.length === 0) continue;
    cyclic++;
    rmSync(join(directory, `${prefix}main.tf`));
  }
  disagreements.push(...errorsOf(engine, directory).map((text) => `${engine} refuses the acyclic ones: ${text}`));
  return { cyclic, stoppedAtInit: 0, disagreements };
}

/** Terraform finds a cycle among locals and variables at `init`, and then does nothing else with that folder. */
function compareAfterFailedInit(engine: EngineName, all: readonly Configuration[], stderr: string): Comparison {
  const [members] = membersOfCycle(/Cycle: .*/.exec(stderr)?.[0] ?? "");
  const culprit = all.find(({ prefix }) => members?.includes(`.${prefix}`));
  if (!culprit) throw new Error(`${engine} init failed: ${stderr}`);
  const ours = findCycles(analyze(tempDirectory(toHcl(culprit)), engine).graph);
  const agrees = ours.some((cycle) => members.split(", ").every((id) => cycle.members.includes(id)));
  const { cyclic, stoppedAtInit, disagreements } = compareWithEngine(
    engine,
    all.filter((other) => other !== culprit),
  );
  return {
    cyclic: cyclic + 1,
    stoppedAtInit: stoppedAtInit + 1,
    disagreements: agrees ? disagreements : [...disagreements, `seed ${culprit.seed}: we miss the cycle of ${members}`],
  };
}

function errorsOf(engine: EngineName, directory: string): string[] {
  const { diagnostics }: { diagnostics: { severity: string; summary: string; detail: string }[] } = JSON.parse(
    tryEngine(engine, directory, "validate", "-json").stdout,
  );
  return diagnostics
    .filter(({ severity }) => severity === "error")
    .map(({ summary, detail }) => `${summary} ${detail}`.trim());
}

function membersOfCycle(message: string): string[] {
  if (!message.startsWith("Cycle: ")) return [];
  // OpenTofu has commas inside the parentheses of a name.
  const names = message.slice("Cycle: ".length).split(/, (?!\w+\))/);
  return [names.map(idFromEngine).sort().join(", ")];
}
