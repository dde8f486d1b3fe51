import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { bindingsProject } from "../support/bindings.js";
import { synth } from "../support/cli.js";
import { engineTest } from "../support/engines.js";
import { tempDirectory, tempProject } from "../support/files.js";
import { brief, diagnose, program } from "./support.js";

const LOOP = `resource "terraform_data" "a" {
  input = terraform_data.b.id
}
resource "terraform_data" "b" {
  input = terraform_data.a.id
}
`;

test("a folder's cycle has the lines of its files", () => {
  const { status, diagnostics } = diagnose(tempDirectory({ "infra/main.tf": LOOP }), ["check", "infra"]);
  assert.equal([status, diagnostics.map(brief)], [1, ["cycle infra/main.tf:2:11"]]);
});

test("with no target and no entry, the current folder is checked", () => {
  const directory = tempDirectory({ "main.tf": 'output "a" {\n  value = 1\n}\n' });
  assert.equal(synth(directory, ["check"]), { status: 0, stdout: "", stderr: "No problems found\n" });
});

test("a syntax error in a folder has its place", () => {
  const { diagnostics } = diagnose(tempDirectory({ "main.tf": "locals {\n  a = 1 +* 2\n}\n" }), ["check", "."]);
  assert.equal(diagnostics.map(brief), ["syntax main.tf:2:10"]);
});

test("--engine outranks synth.json in deciding whose rules apply", () => {
  const directory = tempDirectory({ "synth.json": '{ "engine": "tofu" }', "main.tf": "", "more.tofu": LOOP });
  assert.is(synth(directory, ["check", "."]).status, 1);
  assert.is(synth(directory, ["check", ".", "--engine", "terraform"]).status, 0);
});

engineTest(
  test,
  "a folder is checked against the schemas that synth get has stored",
  () => {
    const files = { "infra/main.tf": 'resource "random_pet" "a" {\n  lenght = 2\n}\n' };
    assert.equal(diagnose(tempDirectory(files), ["check", "infra"]).diagnostics, []);
    const { diagnostics } = diagnose(bindingsProject(["random"], files), ["check", "infra"]);
    assert.equal(diagnostics.map(brief), ["unknown-argument infra/main.tf:2:3"]);
  },
  ["terraform"],
);

test("a sound entry passes with no tsconfig.json, and nothing is written", () => {
  const directory = tempProject({ "main.ts": program(`new Output(stack, "x", { value: process.version });`) });
  assert.equal(synth(directory, ["check"]), { status: 0, stdout: "", stderr: "No problems found\n" });
  assert.not(existsSync(join(directory, "synth.out")));
});

test("an entry gets type errors by its tsconfig.json beside the other checks, even if it throws", () => {
  const directory = tempProject({
    "tsconfig.json": '{ "extends": "./base.json" }',
    "base.json": '{ "compilerOptions": { "module": "nodenext", "noImplicitReturns": true } }',
    "globals.d.ts": "declare const INJECTED: number;",
    "unused.ts": "const broken: number = '';",
    "lib.ts": "export const n: number = 'one';\nexport function f(a: boolean) { if (a) return INJECTED; }",
    "main.ts": program('const a = new TerraformData(stack, "a", {});\nconsole.log(`${a.id}`);', 'import "./lib.js";'),
  });
  const { status, diagnostics } = diagnose(directory, ["check", "main.ts"]);
  assert.equal(diagnostics.map(brief), ["type lib.ts:1:14", "type lib.ts:2:17", "reference-as-value main.ts:4:16"]);
  assert.is(diagnostics[0]?.message, "Type 'string' is not assignable to type 'number'. (TS2322)");
  assert.is(status, 1);
});

test.run();
