import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cliPath, synth } from "../support/cli.js";
import { apply, engineTest } from "../support/engines.js";
import { tempDirectory, writeFiles } from "../support/files.js";
import { applied, diagnosticsOf, moduleProject, NO_ENGINE, program, read, run } from "./support.js";

const PAIR = `variable "a" { type = string }
variable "b" { type = string }
resource "terraform_data" "a" { input = var.a }
resource "terraform_data" "b" { input = var.b }
output "a" { value = "a:\${terraform_data.a.output}" }
output "b" { value = "b:\${terraform_data.b.output}" }
`;
const SIMPLE = 'new Output(stack, "result", { value: new Pair(stack, "pair", { a: "1", b: "2" }).a });';

/** The module uses no provider, so its bindings need no engine. */
function pairProject(body: string, engine?: string): string {
  const files = { "tf/pair/main.tf": PAIR, "main.ts": program(["Pair"], body) };
  const project = moduleProject({ engine, modules: { pair: { source: "./tf/pair" } } }, files);
  run(project, ["get"], NO_ENGINE);
  return project;
}

const codesOf = (project: string) => diagnosticsOf(project).map(({ code }) => code);

engineTest(test, "the source is right from a stack, a defineModule and any output folder", (engine) => {
  const project = pairProject(
    `const Outer = defineModule("outer", {
  inputs: { a: t.string },
  build: (scope, { a }) => ({ text: Pair.count(scope, "inner", 1, () => ({ a, b: "" }))[0].a }),
});
const later = forward<string>();
const pair = new Pair(stack, "pair", { a: "1", b: later });
// It waits for one output and feeds another input, which is a cycle if it waits for the whole module.
bind(later, new TerraformData(stack, "between", { input: "2" }, { dependsOn: [pair.a] }).output);
new Output(stack, "result", { value: new Outer(stack, "outer", { a: pair.b }).text });`,
    engine,
  );
  assert.is(applied(project), "a:b:2");
  const json = JSON.parse(read(project, "synth.out/dev/main.tf.json"));
  assert.is(json.module.pair.source, "../../tf/pair");
  assert.equal(json.resource.terraform_data.between.depends_on, ["module.pair.a"]);

  const elsewhere = join(tempDirectory(), "deep", "out");
  run(project, ["--hcl", "--out", elsewhere], NO_ENGINE);
  assert.is(apply(engine, join(elsewhere, "dev")).result, "a:b:2");
});

test("a cycle through the module has lines in both languages", () => {
  const project = pairProject(`const later = forward<string>();
const pair = new Pair(stack, "pair", { a: later, b: "2" });
bind(later, new TerraformData(stack, "between", { input: pair.a }).output);`);
  const { status, stderr } = synth(project, [], NO_ENGINE);
  assert.is(status, 1);
  for (const part of ["error[cycle]", "main.ts:6", "main.ts:7", "tf/pair/main.tf:3", "tf/pair/main.tf:5"]) {
    assert.match(stderr, part);
  }
});

test("inputs and outputs are checked without the compiler", () => {
  const project = pairProject('new Output(stack, "x", { value: new Pair(stack, "pair", { a: [], other: 1 }).c });');
  assert.equal(codesOf(project).sort(), ["invalid-value", "missing-argument", "unknown-argument", "unknown-attribute"]);
});

test("bindings are stale once their types or their entry no longer match, and not before", () => {
  const project = pairProject(SIMPLE);
  const edit = (text: string) => writeFiles(project, { "tf/pair/main.tf": text });
  edit(`${PAIR.split("\n").reverse().join("\n")}\nresource "terraform_data" "more" {}\n`);
  assert.equal(codesOf(project), []);
  for (const text of [
    `${PAIR}variable "c" { default = 1 }`,
    `${PAIR}output "c" { value = 1 }`,
    PAIR.replace('"b" { type = string', '"b" { type = any'),
    PAIR.replace(/"b:.*"/, "2"),
  ]) {
    edit(text);
    const found = diagnosticsOf(project).map(({ code, help, location }) => [code, help, location.line]);
    assert.equal(found, [["stale-bindings", "run `npx synth get`", 5]], text);
  }
  assert.match(run(project, ["get"], NO_ENGINE).stderr, "wrote ./tf/pair");
  assert.equal(codesOf(project), []);

  edit(`${PAIR}output {`);
  assert.equal(codesOf(project), ["syntax"]);
  rmSync(join(project, "tf"), { recursive: true });
  assert.equal(codesOf(project), ["missing-file"]);
  for (const modules of [{ pair: { source: "./other" } }, {}]) {
    writeFiles(project, { "synth.json": JSON.stringify({ modules }) });
    assert.equal(codesOf(project), ["stale-bindings"]);
  }
  run(project, ["get"], NO_ENGINE);
  assert.not.ok(existsSync(join(project, ".gen/modules/pair")));
});

test("each faulty entry gets its own error and remedy", () => {
  const modules = {
    absent: { source: "./absent" },
    bare: { source: "tf/pair" },
    versioned: { source: "./tf/pair", version: "1.0.0" },
    _1: { source: "./tf/pair" },
    empty: { source: "./tf" },
    broken: { source: "./broken" },
    fine: { source: "./tf/pair/" },
  };
  const project = moduleProject({ modules }, { "tf/pair/main.tf": PAIR, "broken/main.tf": "\n\noutput {" });
  const { status, stderr } = synth(project, ["get"], NO_ENGINE);
  assert.is(status, 1);
  for (const part of [
    "there is no folder ./absent",
    'for a folder, write "./tf/pair"',
    "versioned does not come from a registry",
    "_1 gives no name for a class",
    "./tf is no module",
    "broken/main.tf:3",
    "fine: wrote",
    "6 errors",
  ]) {
    assert.match(stderr, part);
  }
});

test("--watch notices a change to the module, and then the new bindings", async () => {
  const project = pairProject(SIMPLE);
  const child = spawn(process.execPath, [cliPath, "--watch"], { cwd: project, env: {}, timeout: 120_000 });
  const chunks = on(child.stderr, "data", { close: ["close"] });
  const nextRun = async (): Promise<string> => {
    let text = "";
    while (!text.includes("Watching for changes")) text += (await chunks.next()).value[0];
    return text;
  };
  try {
    assert.not.match(await nextRun(), "error");
    writeFiles(project, { "tf/pair/more.tf": 'output "c" { value = 1 }' });
    assert.match(await nextRun(), "error[stale-bindings]");
    run(project, ["get"], NO_ENGINE);
    assert.not.match(await nextRun(), "error");
  } finally {
    child.kill();
    await once(child, "close");
  }
});

test.run();
