import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addBindings } from "../support/bindings.js";
import { apply, engineTest, runEngine } from "../support/engines.js";
import { repositoryRoot, tempDirectory, writeFiles } from "../support/files.js";
import { moduleProject, NO_ENGINE, program, read, run, typeCheck } from "./support.js";

const fixture = join(repositoryRoot, "test", "fixtures", "modules", "typed");
const DECLARATIONS = ".gen/modules/typed/index.d.ts";

function typedProject(engine?: string): string {
  const project = moduleProject({ engine, modules: { typed: { source: "./typed" } } });
  cpSync(fixture, join(project, "typed"), { recursive: true });
  return project;
}

const CALLS = `
const rules = [{ port: 80 }, { port: 53, protocol: "udp", note: "dns", limits: { rate: 1 } }];
const full = new Typed(stack, "full", { name: "a", owner: "me", rules, tags: { k: "v" }, anything: [1], labelled: [["a", {}]] });
const bare = new Typed(stack, "bare", { name: full.text, owner: full.one, enabled: false, zones: [], "dashed-name": 2 });
new Output(stack, "full", { value: full });
new Output(stack, "bare", { value: bare });
new Output(stack, "node", { value: at(full, "node") });`;

const MISTAKES = `
// @ts-expect-error: it is not nullable
new Typed(stack, "a", { name: null, owner: null });
// @ts-expect-error: owner is required
new Typed(stack, "b", { name: "b" });
// @ts-expect-error: port is required
new Typed(stack, "c", { name: "c", owner: null, rules: [{ protocol: "tcp" }] });
// @ts-expect-error: there is no such attribute
Typed.count(stack, "d", 1, () => ({ name: "d", owner: null, rules: [{ port: 1, limits: { rate: 1, brust: 2 } }] }));
// @ts-expect-error: size is a number
new Typed(stack, "j", { name: "j", owner: null, labelled: [["a", { size: "1" }]] });
const e = new Typed(stack, "e", { name: "e", owner: null, enabled: null });
// @ts-expect-error: it may be null
new Typed(stack, "f", { name: e.one, owner: null });
// @ts-expect-error: it is unknown
new Typed(stack, "g", { name: e.untyped, owner: null });
// @ts-expect-error: a number is no string
new Typed(stack, "h", { name: e.splat[0], owner: null });
new Typed(stack, "i", { name: at(e.rules, "80").protocol, owner: at(e.rules, "80").note, zones: e.zones });`;

engineTest(test, "inputs and outputs have their types, and the applied values are of those types", (engine) => {
  const project = typedProject(engine);
  writeFiles(project, { "main.ts": program(["Typed"], CALLS), "mistakes.ts": program(["Typed"], MISTAKES) });
  assert.match(run(project, ["get"]).stderr, "wrote ./typed, with 11 inputs and 33 outputs, 3 of unknown type");
  assert.match(run(project, ["get"], NO_ENGINE).stderr, "up to date");

  const outputs = /interface TypedAttrs \{(.*?)\n\}/s.exec(read(project, DECLARATIONS))?.[1] ?? "";
  const members = [...outputs.matchAll(/\/\*\* (.*) \*\/\s+(\w+): (.*)/g)];
  assert.is(members.length, 33);
  for (const [, expected, name, type] of members) assert.is(type, expected, name);

  run(project, [], NO_ENGINE);
  const { full, bare, node } = apply(engine, join(project, "synth.out", "dev"));
  assert.is(node, 2);
  writeFiles(project, {
    "values.ts": `import type { SetOf } from "tfsynth";
import type { TypedAttrs } from "./.gen/modules/typed/index.js";
type Json<T> = unknown extends T ? T : T extends SetOf<infer E> ? Json<E>[] : { [K in keyof T]: Json<T[K]> };
export const values: Json<TypedAttrs>[] = ${JSON.stringify([full, bare], undefined, 1)};`,
  });
  typeCheck(project);
});

engineTest(
  test,
  "the project's own provider bindings or a saved schema do in place of an engine, and descriptions stay text",
  (engine) => {
    const project = typedProject();
    const without = run(project, ["get"], NO_ENGINE).stderr;
    assert.match(without, "warning[engine]: the module's outputs that come from hashicorp/random are typed unknown");
    assert.match(read(project, DECLARATIONS), "splat: unknown[]");

    addBindings(project, ["random"]);
    run(project, ["get"], NO_ENGINE);
    const text = read(project, DECLARATIONS);
    assert.match(text, "splat: number[]");
    assert.match(text, "/** Ends a comment *\\/ and has a \\@tag, ${braces} and `ticks`. */");
    assert.match(text, "/** Where it listens. */");
    assert.match(text, '/** Default: `"tcp"` */');
    assert.not.match(text, "not-for-the-docs");

    const user = tempDirectory({ "main.tf": 'resource "random_pet" "x" {}' });
    runEngine(engine, user, "init");
    const other = typedProject();
    writeFiles(other, { "schema.json": runEngine(engine, user, "providers", "schema", "-json") });
    run(other, ["get", "--schema", "schema.json"], NO_ENGINE);
    assert.is(read(other, DECLARATIONS), text);
  },
  ["terraform"],
);

test.run();
