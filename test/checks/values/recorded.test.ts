import { test } from "uvu";
import * as assert from "uvu/assert";
import type { SchemaSource } from "../../../lib/model/schema.js";
import { ENGINES, type EngineName, engineTest } from "../../support/engines.js";
import { recordedCases } from "../../support/recorded-cases.js";
import { checkFolder, localSchemas } from "./support.js";

/** The cases that are about values, by the start of their names, and the code that each gets if it fails. */
const CODES: [RegExp, string][] = [
  [/^(known-list-for-each|template-absent-instance)/, "invalid-value"],
  [/^(known|data|ids|import-unknown)-/, "unknown-at-plan"],
  [/^sensitive-/, "sensitive-key"],
  [/^ephemeral-/, "ephemeral-value"],
  [/^file-/, "file-not-yet-written"],
  [/^template-/, "template-variable"],
];

function compare(engine: EngineName, schemas?: SchemaSource) {
  for (const recorded of recordedCases) {
    const { name, directory } = recorded;
    const code = recorded[engine].plan === "error" ? CODES.find(([pattern]) => pattern.test(name))?.[1] : undefined;
    const codes = checkFolder(directory, engine, schemas).map((diagnostic) => diagnostic.code);
    assert.equal(codes, code ? [code] : [], name);
  }
}

for (const engine of ENGINES)
  test(`every recorded mistake about values is caught, and no other [${engine}]`, () => compare(engine));

engineTest(test, "the same with the providers' schemas", (engine) => compare(engine, localSchemas(engine)));

test.run();
