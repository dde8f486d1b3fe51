import { suite } from "uvu";
import * as assert from "uvu/assert";
import { engineTest } from "../support/engines.js";
import { initializedProject, sourcesIn, tsc } from "./project.js";

const test = suite("the cost of the types");

/** About a fifth above what is measured. Counts do not vary with the machine, as times do. */
const BUDGET = { Instantiations: 40_000, Types: 15_000 };

engineTest(
  test,
  "the AWS examples, with the whole provider, stay within their budget",
  () => {
    const project = initializedProject("typescript-5.9", sourcesIn("examples/aws"));
    const report = tsc("typescript-5.9", project, "--noEmit", "--extendedDiagnostics");
    assert.not.match(report, "error TS");
    for (const [name, limit] of Object.entries(BUDGET)) {
      const count = Number(report.match(new RegExp(`^${name}: +(\\d+)$`, "m"))?.[1]);
      assert.ok(count <= limit, `${name}: ${count}, where the budget is ${limit}`);
    }
  },
  ["terraform"],
);

test.run();
