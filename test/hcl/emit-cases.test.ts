import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { emitHcl } from "../../lib/emit/hcl/index.js";
import { loadConfiguration } from "../../lib/hcl/index.js";
import { distinctModules } from "../../lib/model/module.js";
import { engineTest, runEngine, tryEngine } from "../support/engines.js";
import { tempDirectory, writeFiles } from "../support/files.js";
import { recordedCases } from "../support/recorded-cases.js";
import { sample } from "./support.js";

function copyOf({ directory }) {
  const copy = tempDirectory();
  cpSync(directory, copy, { recursive: true });
  return copy;
}

function rewriteAsHcl(directory, engine) {
  const { module, diagnostics } = loadConfiguration(directory, { engine });
  assert.equal(diagnostics, []);
  for (const each of distinctModules(module)) {
    for (const name of readdirSync(each.directory)) if (name.endsWith(".tf.json")) rmSync(join(each.directory, name));
    writeFiles(each.directory, { "main.tf": emitHcl(each) });
  }
}

function plannedChanges(engine, directory) {
  runEngine(engine, directory, "plan", "-out=plan");
  const { resource_changes, output_changes } = JSON.parse(runEngine(engine, directory, "show", "-json", "plan"));
  return { resource_changes, output_changes };
}

/** Their values are new in every run, so even their JSON plans a change. */
const NEVER_SETTLE = new Set([]);

for (const recorded of sample(
  recordedCases.filter(({ terraform, tofu }) => terraform.plan === "ok" || tofu.plan === "ok"),
  12,
)) {
  const engines = (["terraform", "tofu"] as const).filter((engine) => recorded[engine].plan === "ok");
  const body = (engine) => {
    const directory = copyOf(recorded);
    runEngine(engine, directory, "init");
    runEngine(engine, directory, "apply", "-auto-approve");
    const before = NEVER_SETTLE.has(recorded.name) && plannedChanges(engine, directory);
    rewriteAsHcl(directory, engine);
    runEngine(engine, directory, "fmt", "-check", "-diff", "-recursive");
    if (before) return assert.equal(plannedChanges(engine, directory), before);
    const { status, stdout, stderr } = tryEngine(engine, directory, "plan", "-detailed-exitcode");
    assert.is(status, 0, stdout + stderr);
  };
  engineTest(test, `${recorded.name}, written as HCL, plans no change against the state of its JSON`, body, engines);
}

test.run();
