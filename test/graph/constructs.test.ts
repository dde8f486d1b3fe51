import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import type { GraphData } from "../../lib/graph/index.js";
import type { Diagnostic } from "../../lib/model/diagnostic.js";
import { COMPILE } from "../../lib/synth/compilation.js";
import { apply, engineTest } from "../support/engines.js";
import { tempDirectory, writeFiles } from "../support/files.js";
import { type Configuration, generateConfiguration, toHcl } from "../support/random-configuration/index.js";
import { toApp } from "../support/random-configuration/to-app.js";
import { analyze, CONFIGURATIONS, differences, edgeList } from "./support.js";

/** Unlike `synthesize`, this writes an app that has a cycle too. */
function compile(configuration: Configuration) {
  const root = tempDirectory();
  const compilation = toApp(configuration)[COMPILE]({ root, outdir: root, engine: "terraform", format: "json" });
  writeFiles(root, Object.fromEntries([...compilation.files()].map(([path, { content }]) => [path, content])));
  return { ...compilation, directory: join(root, "main") };
}

function summary(graph: GraphData, diagnostics: readonly Diagnostic[]): Set<string> {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  return new Set([
    ...graph.nodes.map(({ id, kind }) => `${kind} ${id}`),
    ...edgeList(graph.edges),
    ...errors.map(({ code, message }) => `${code}: ${message}`),
  ]);
}

test(`${CONFIGURATIONS} random apps have the graph and the errors of their JSON, and of their HCL form`, () => {
  const disagreements: string[] = [];
  for (let seed = 0; seed < CONFIGURATIONS; seed++) {
    const configuration = generateConfiguration(seed);
    const { stacks, diagnostics, directory: written } = compile(configuration);
    const built = summary(stacks[0].graph, diagnostics);
    for (const [form, directory] of [
      ["JSON", written],
      ["HCL", tempDirectory(toHcl(configuration))],
    ]) {
      const read = analyze(directory);
      const found = differences(built, summary(read.graph, read.diagnostics));
      disagreements.push(...found.slice(0, 3).map((difference) => `seed ${seed}, ${form}: ${difference}`));
    }
  }
  assert.equal(disagreements, []);
});

engineTest(test, "the JSON of random apps without cycles applies", (engine) => {
  for (let seed = 0; seed < 3; seed++) {
    const configuration = generateConfiguration(seed, { applies: true });
    const outputs = apply(engine, compile(configuration).directory);
    assert.equal(Object.keys(outputs).sort(), configuration.root.outputs.map(({ name }) => name).sort());
  }
});

test.run();
