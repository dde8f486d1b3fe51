import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { bindingsProject } from "../../support/bindings.js";
import { synth } from "../../support/cli.js";
import { apply, engineTest } from "../../support/engines.js";
import { repositoryRoot, writeFiles } from "../../support/files.js";

const page = readFileSync(join(repositoryRoot, "docs", "plan-time.md"), "utf8");

const EXAMPLES = {
  "ids as keys": {},
  "a name that the variables lack": { env: "HOST=db\nPORT=5432\n" },
  "a file that the same run writes": { hosts: "db" },
};

for (const [title, outputs] of Object.entries(EXAMPLES)) {
  const section = page.split(/^#+ /m).find((each) => each.startsWith(`Example: ${title}\n`)) ?? "";
  const blocks = (language: string) =>
    [...section.matchAll(/^```(\w+)\n([\s\S]*?)^```/gm)]
      .filter((match) => match[1] === language)
      .map((match) => match[2] ?? "");

  engineTest(test, `the example of ${title} gives the report shown, and its fix applies`, (engine) => {
    const [mistake = "", fix = ""] = blocks("ts");
    const project = bindingsProject(["local"], { "main.ts": mistake, "env.tftpl": blocks("tftpl").join("") });
    const { stderr } = synth(project, [], { env: { NO_COLOR: "1" } });
    assert.fixture(`${stderr.split("\n\n")[0]}\n`, blocks("text").join(""));

    writeFiles(project, { "main.ts": fix });
    const fixed = synth(project, ["--strict"]);
    assert.is(fixed.status, 0, fixed.stderr);
    assert.equal(apply(engine, join(project, "synth.out", "dev")), outputs);
  });
}

test.run();
