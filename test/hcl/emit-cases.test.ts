import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { storedSchemas } from "../../codegen/providers/stored-schemas.js";
import { emitHcl } from "../../lib/emit/hcl/index.js";
import { loadConfiguration } from "../../lib/hcl/index.js";
import { distinctModules } from "../../lib/model/module.js";
import type { SchemaSource } from "../../lib/model/schema.js";
import { bindingsProject } from "../support/bindings.js";
import { engineTest, runEngine } from "../support/engines.js";
import { tempDirectory, writeFiles } from "../support/files.js";
import { recordedCases } from "../support/recorded-cases.js";
import { assertFormatted, plannedChanges, sample } from "./support.js";

function copyOf({ directory }) {
  const copy = tempDirectory();
  cpSync(directory, copy, { recursive: true });
  return copy;
}

/** These read a new random number in every run, so their JSON plans a change too. The HCL must plan the same. */
const NEVER_SETTLE = new Set(["kinds-ok", "wait-for-output-ok"]);

let schemas: SchemaSource | undefined;

function rewriteAsHcl(directory, engine) {
  schemas ??= storedSchemas(bindingsProject(["local", "null", "random", "time", "tls"]));
  const { module, diagnostics } = loadConfiguration(directory, { engine, schemas });
  assert.equal(diagnostics, []);
  for (const each of distinctModules(module)) {
    for (const name of readdirSync(each.directory)) if (name.endsWith(".tf.json")) rmSync(join(each.directory, name));
    writeFiles(each.directory, { "main.tf": emitHcl(each) });
  }
}

for (const recorded of sample(
  recordedCases.filter(({ terraform, tofu }) => terraform.plan === "ok" || tofu.plan === "ok"),
  12,
)) {
  const engines = (["terraform", "tofu"] as const).filter((engine) => recorded[engine].plan === "ok");
  const body = (engine) => {
    const directory = copyOf(recorded);
    runEngine(engine, directory, "init");
    runEngine(engine, directory, "apply", "-auto-approve");
    const expected = NEVER_SETTLE.has(recorded.name) ? plannedChanges(engine, directory) : [];
    rewriteAsHcl(directory, engine);
    assertFormatted(engine, directory);
    assert.equal(plannedChanges(engine, directory), expected);
  };
  engineTest(test, `${recorded.name}, written as HCL, plans no change against the state of its JSON`, body, engines);
}

test.run();
