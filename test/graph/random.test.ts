import { test } from "uvu";
import * as assert from "uvu/assert";
import { apply, engineTest } from "../support/engines.js";
import { tempDirectory } from "../support/files.js";
import { generateConfiguration, SEEDS_PER_FOLDER, toHcl } from "../support/random-configuration/index.js";
import { compareWithEngine, merge } from "./against-engines.js";
import { analyze, CONFIGURATIONS } from "./support.js";

const batches = Array.from({ length: Math.ceil(CONFIGURATIONS / SEEDS_PER_FOLDER) }, (_, batch) =>
  Array.from({ length: SEEDS_PER_FOLDER }, (_, index) => batch * SEEDS_PER_FOLDER + index),
);

engineTest(test, `${CONFIGURATIONS} random configurations get the engine's verdict`, (engine) => {
  const { cyclic, undrawn, disagreements } = merge(
    batches.map((seeds) =>
      compareWithEngine(
        engine,
        seeds.map((seed) => generateConfiguration(seed)),
      ),
    ),
  );
  if (process.env.TFSYNTH_RANDOM_GRAPHS) console.log(`${engine}: ${cyclic} are cyclic, ${undrawn} of them not drawn`);
  assert.equal(disagreements, []);
  assert.ok(cyclic > CONFIGURATIONS / 4 && cyclic < (CONFIGURATIONS * 3) / 4, `${cyclic} are cyclic`);
});

engineTest(test, "configurations that are made to apply get no error, and apply", (engine) => {
  const configurations = Array.from({ length: 10 }, (_, seed) => generateConfiguration(seed, { applies: true }));
  const directory = tempDirectory(Object.assign({}, ...configurations.map(toHcl)));
  assert.equal(
    analyze(directory, engine).diagnostics.filter(({ severity }) => severity === "error"),
    [],
  );
  const expected = configurations.flatMap(({ root }) => root.outputs.map(({ name }) => name));
  assert.equal(Object.keys(apply(engine, directory)).sort(), expected.sort());
});

test.run();
