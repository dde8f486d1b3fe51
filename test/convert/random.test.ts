import { test } from "uvu";
import { ENGINES, engineTest } from "../support/engines.js";
import { tempDirectory } from "../support/files.js";
import { generateConfiguration, toHcl } from "../support/random-configuration/index.js";
import { roundTrip, runsAll } from "./support.js";

const PER_FOLDER = 5;

for (let batch = 0; batch < (runsAll ? 20 : 1); batch++) {
  const seeds = Array.from({ length: PER_FOLDER }, (_, index) => batch * PER_FOLDER + index + 1);
  engineTest(
    test,
    `the random configurations ${seeds.join(", ")} plan no change after their conversion`,
    (engine) => {
      const files = seeds.map((seed) => toHcl(generateConfiguration(seed, { applies: true })));
      roundTrip(engine, tempDirectory(Object.assign({}, ...files)));
    },
    [ENGINES[(batch + 1) % ENGINES.length]],
  );
}

test.run();
