import { rmSync } from "node:fs";
import { join } from "node:path";
import { type EngineName, tryEngine } from "../support/engines.js";
import { tempDirectory } from "../support/files.js";
import { type Configuration, toHcl } from "../support/random-configuration/index.js";
import { analyze, cyclesOf, differences, differencesFromDot, idFromEngine } from "./support.js";

export interface Comparison {
  readonly cyclic: number;
  /** Those of the cyclic ones for which Terraform prints no graph. */
  readonly undrawn: number;
  readonly disagreements: readonly string[];
}

export function merge(comparisons: readonly Comparison[]): Comparison {
  return comparisons.reduce((a, b) => ({
    cyclic: a.cyclic + b.cyclic,
    undrawn: a.undrawn + b.undrawn,
    disagreements: [...a.disagreements, ...b.disagreements],
  }));
}

/**
 * Compares our verdict on each configuration with the engine's, and for Terraform the cycles' members and reachability.
 * The engine gets them all in one folder, where it lists every cycle, and then again without the cyclic ones.
 */
export function compareWithEngine(engine: EngineName, configurations: readonly Configuration[]): Comparison {
  const oneByOne = () => merge(configurations.map((configuration) => compareWithEngine(engine, [configuration])));
  const directory = tempDirectory(Object.assign({}, ...configurations.map(toHcl)));
  const init = tryEngine(engine, directory, "init");
  if (init.status !== 0) return configurations.length > 1 ? oneByOne() : compareEarlyCycle(directory, init.stderr);
  const theirCycles = errorsOf(engine, directory).flatMap(membersOfCycle);
  const disagreements: string[] = [];

  let undrawn = 0;
  if (engine === "terraform") {
    const { graph } = analyze(directory);
    const ourCycles = cyclesOf(graph).map((members) => members.join(", "));
    disagreements.push(...differences(new Set(ourCycles), new Set(theirCycles)));
    const { stdout, stderr } = tryEngine(engine, directory, "graph", "-type=plan", "-draw-cycles");
    // It crashes on modules that hold data sources and name each other in depends_on.
    const crashed = theirCycles.length > 0 && stderr.includes("fatal error: stack overflow");
    if (crashed && configurations.length > 1) return oneByOne();
    if (crashed) undrawn++;
    else disagreements.push(...differencesFromDot(graph, stdout).slice(0, 5));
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
  return { cyclic, undrawn, disagreements };
}

/** Terraform finds a cycle among locals and variables at `init`, and then does nothing else with that folder. */
function compareEarlyCycle(directory: string, stderr: string): Comparison {
  const theirs = membersOfCycle(/Cycle: .*/.exec(stderr)?.[0] ?? "")[0]?.split(", ");
  const ours = cyclesOf(analyze(directory).graph);
  const agrees = ours.some((members) => theirs?.every((id) => members.includes(id)));
  return { cyclic: 1, undrawn: 1, disagreements: agrees ? [] : [`init fails with what we do not find: ${stderr}`] };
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
