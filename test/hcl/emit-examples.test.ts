import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addBindings } from "../support/bindings.js";
import { synth } from "../support/cli.js";
import { engineTest, runEngine } from "../support/engines.js";
import { repositoryRoot, tempProject } from "../support/files.js";
import { assertFormatted, exhaustive, plannedChanges } from "./support.js";

function copyOfExample(name) {
  const project = tempProject();
  const filter = (path) => !/\/(\.gen|synth\.out)$|\.tfstate/.test(path);
  cpSync(join(repositoryRoot, "examples", name), project, { recursive: true, filter });
  return project;
}

/** Synthesizes, and returns the folder of each stack. */
function stacksOf(project, ...flags) {
  const { status, stderr } = synth(project, flags);
  assert.is(status, 0, stderr);
  const out = join(project, "synth.out");
  const stacks = readdirSync(out, { withFileTypes: true }).filter(
    (entry) => entry.isDirectory() && entry.name[0] !== ".",
  );
  assert.ok(stacks.length > 0);
  return stacks.map(({ name }) => join(out, name));
}

for (const name of ["mutual-modules", "wait-for-output"]) {
  engineTest(test, `${name}, with --hcl, plans no change against the state of its JSON`, (engine) => {
    const project = copyOfExample(name);
    for (const stack of stacksOf(project)) {
      runEngine(engine, stack, "init");
      runEngine(engine, stack, "apply", "-auto-approve");
    }
    for (const stack of stacksOf(project, "--hcl")) {
      const files = readdirSync(stack, { recursive: true, encoding: "utf8" });
      assert.ok(files.includes("main.tf") && !files.some((file) => file.endsWith(".tf.json")), files.join());
      assertFormatted(engine, stack);
      assert.equal(plannedChanges(engine, stack), []);
    }
  });
}

// These would call AWS in a plan.
for (const name of ["aws", "component"]) {
  engineTest(test, `${name}, with --hcl, is formatted${exhaustive ? " and valid" : ""}`, (engine) => {
    const project = copyOfExample(name);
    addBindings(project, ["aws"]);
    for (const stack of stacksOf(project, "--hcl")) {
      assertFormatted(engine, stack);
      if (!exhaustive) continue;
      runEngine(engine, stack, "init", "-backend=false");
      runEngine(engine, stack, "validate");
    }
  });
}

test.run();
