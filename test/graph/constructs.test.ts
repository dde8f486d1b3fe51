import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import type { GraphData } from "../../lib/graph/index.js";
import type { Diagnostic } from "../../lib/model/diagnostic.js";
import { COMPILE } from "../../lib/synth/compilation.js";
import { tempDirectory, writeFiles } from "../support/files.js";
import { generateConfiguration, toHcl } from "../support/random-configuration/index.js";
import { toApp } from "../support/random-configuration/to-app.js";
import { analyze, CONFIGURATIONS, differences, edgeList } from "./support.js";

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
    const root = tempDirectory();
    // Unlike `synthesize`, this gives the files of an app that has a cycle.
    const { stacks, diagnostics, files } = toApp(configuration)[COMPILE]({
      root,
      outdir: root,
      engine: "terraform",
      format: "json",
    });
    writeFiles(root, Object.fromEntries([...files()].map(([path, { content }]) => [path, content])));
    const built = summary(stacks[0].graph, diagnostics);
    for (const [form, directory] of [
      ["JSON", join(root, "main")],
      ["HCL", tempDirectory(toHcl(configuration))],
    ]) {
      const read = analyze(directory);
      const found = differences(built, summary(read.graph, read.diagnostics));
      disagreements.push(...found.slice(0, 3).map((difference) => `seed ${seed}, ${form}: ${difference}`));
    }
  }
  assert.equal(disagreements, []);
});

test.run();
