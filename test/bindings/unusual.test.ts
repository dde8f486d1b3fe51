import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Project } from "ts-morph";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { storedSchemas } from "../../codegen/providers/stored-schemas.js";
import { synth } from "../support/cli.js";
import { tempProject, writeFiles } from "../support/files.js";
import { COMPILERS, typeErrors } from "./compilers.js";
import { AWKWARD_NAMES, UNUSUAL_SCHEMA } from "./unusual-schema.js";

const SOURCE = "example.com/acme/odd";

const HEAD = `
import { App, type Expr, type SetOf, Stack, Variable, at, cond, fn, forList, forMap, t } from "tfsynth";
import * as odd from "./.gen/odd/index.js";
const app = new App();
const stack = new Stack(app, "s");
const names = new Variable(stack, "names", { type: t.list(t.string) });
const flag = new Variable(stack, "flag", { type: t.bool });
const one = { name: "a" };
const base = { title: "a", only: one };
const thing = new odd.Thing(stack, "thing", base);
export default app;
`;

const WRITTEN = [
  "single: one, group: [one], list: [one, null, undefined], set: [one, { name: thing.arn }], marker: {}",
  "list: forList(names, (name) => ({ name })), single: cond(flag, one, null), set: cond(flag, [one], [])",
  "list: fn.concat([one], forList(names, (name, size) => ({ name, size }))), set: [cond(flag, one, null)]",
  "list: cond(flag, one, null), set: one",
  "map: { first: one, absent: undefined }, list: null, marker: cond(flag, {}, null)",
  "map: forMap(names, (name) => [name, { name }])",
  "nested_single: one, nested_list: [one], nested_set: thing.nested_list, nested_map: { first: one }",
  "nested_single: thing.nested_single, nested_list: forList(names, (name) => ({ name })), nested_map: null",
  'pair: { left: thing.arn }, pairs: { a: [{ right: [1] }, thing.pair] }, tuple: ["a", 1], zones: names',
  "pairs: thing.pairs, anything: [{ a: thing.arn }], secret: thing.arn, tags: { a: thing.arn }, old: null",
];

const MISTAKES = [
  'arn: "computed"',
  'id: "refused by the provider"',
  "title: null",
  "only: undefined",
  "list: [{ size: 1 }]",
  'list: [{ name: "a", serial: "computed" }]',
  "list: forList(names, (name) => ({ name, size: name }))",
  "list: names",
  "marker: { name: 1 }",
  "map: [one]",
  "nested_single: [one]",
  "nested_list: one",
  'nested_map: { first: { name: "a", sise: 1 } }',
  "pair: { left: 1 }",
  "pairs: { a: [{ lft: 1 }] }",
  "title: thing.secret",
];

const READS = `
const texts: Expr<string>[] = [
  thing.id, thing.single.serial, thing.group.name, thing.list[0].name, thing.only[0].name, at(thing.map, "a").name,
  thing.nested_single.name, thing.nested_list[0].serial, at(thing.nested_map, "a").name, thing.pair.left, thing.tuple[0],
  new odd.data.Thing(stack, "thing", { id: "a", list: [{ query: "a" }] }).list[0].query,
  odd.fn.delete({ left: "a", right: [] }, 1, null)[0].left,
];
const sets: Expr<SetOf<unknown>>[] = [thing.set, thing.nested_set, thing.zones];
const named: [odd.Thing, odd.ThingArgs, odd.Thing.ListArgs, Expr<odd.ThingAttrs>] = [thing, base, one, thing];
const dataArgs: odd.data.Thing.ListArgs = { query: "a" };
const configuration: odd.Provider = new odd.Provider(stack, "odd", { token: thing.arn });
// @ts-expect-error
thing.set[0];
// @ts-expect-error
thing.only.name;
// @ts-expect-error
odd.fn.delete({ left: "a" });
// @ts-expect-error
new odd.Provider(stack, "odd");
// @ts-expect-error
new odd.Record(stack, "record", { name: "a" });
// @ts-expect-error
odd.injected;
`;

const CLASSES = {
  Record: "odd_record",
  Input: "odd_input",
  Block: "odd_block",
  String: "odd_string",
  Object: "odd_object",
  OptionalString: "odd_optional_string",
  SetOf: "odd_set_of",
  DataSet: "odd_data_set",
  Dataset: "odd_dataset",
  odd_provider_: "odd_provider",
  odd_vnic_2_: "odd_vnic_2",
  odd_vnic2_: "odd_vnic2",
  odd_thing_args_: "odd_thing_args",
};

const thing = (members: string, index: number) => `new odd.Thing(stack, "t${index}", { ...base, ${members} });`;
const valid = [
  HEAD,
  ...WRITTEN.map(thing),
  ...Object.keys(CLASSES).map((name) => `new odd.${name}(stack, "${name}");`),
  `new odd.Names(stack, "names", { ${AWKWARD_NAMES.map((name) => `[${JSON.stringify(name)}]: "a"`).join(", ")} });`,
].join("\n");

let project = "";

test.before(() => {
  const providers = { odd: { source: SOURCE } };
  project = tempProject({
    "synth.json": JSON.stringify({ providers }),
    "schema.json": UNUSUAL_SCHEMA,
    "main.ts": valid,
  });
  const { status, stderr } = synth(project, ["get", "--schema", "schema.json"]);
  assert.is(status, 0, stderr);
});

for (const compiler of COMPILERS) {
  test(`every nesting mode takes and gives what it should [${compiler}]`, () => {
    const mistakes = MISTAKES.map((members, index) => `// @ts-expect-error ${members}\n${thing(members, index)}`);
    writeFiles(project, { "types.ts": [valid, READS, ...mistakes].join("\n") });
    assert.is(typeErrors(project, ["types.ts"], compiler), "");
  });
}

test("all that the types allow synthesizes, each class as its own type", () => {
  const { status, stderr } = synth(project);
  assert.is(status, 0, stderr);
  const { resource } = JSON.parse(readFileSync(join(project, "synth.out/s/main.tf.json"), "utf8"));
  for (const [name, type] of Object.entries(CLASSES)) assert.equal(Object.keys(resource[type]), [name]);
  assert.equal(Object.keys(resource.odd_names.names).sort(), AWKWARD_NAMES);
  assert.equal(resource.odd_thing.t8.pair, { left: "${odd_thing.thing.arn}", right: null });
  assert.equal(resource.odd_thing.t6.nested_single, { name: "a" });
});

test("descriptions become doc comments, and stay text", () => {
  const file = new Project().addSourceFileAtPath(join(project, ".gen/odd/index.d.ts"));
  const docOf = (name: string) => file.getInterfaceOrThrow("ThingArgs").getPropertyOrThrow(name).getJsDocs()[0];
  const escaped = "Ends *\\/ early.\n}\nexport const injected: 1;\n\\@deprecated `${x}` $& \\ 'é'";
  for (const doc of [docOf("title"), file.getVariableStatementOrThrow("Thing").getJsDocs()[0]]) {
    assert.ok(doc.getCommentText()?.startsWith(escaped), doc.getText());
    assert.equal(doc.getTags(), []);
  }
  assert.is(docOf("old").getCommentText(), "It was once useful.");
  assert.is(docOf("old").getTags()[0].getTagName(), "deprecated");
  assert.match(docOf("secret").getText(), "Write-only");
});

test("the stored schema keeps flags, limits and nested types", () => {
  const schema = storedSchemas(project).resource(SOURCE, "managed", "odd_thing");
  const { block, ...only } = schema?.blocks.get("only") ?? {};
  assert.equal(only, { nesting: "list", minItems: 1, maxItems: 1 });
  assert.is(block, schema?.blocks.get("map")?.block);
  assert.equal(schema?.attributes.get("secret"), { type: { kind: "string" }, optional: true, writeOnly: true });
  const attributes = new Map([
    ["name", { type: { kind: "string" }, optional: false }],
    ["size", { type: { kind: "number" }, optional: true }],
    ["serial", { type: { kind: "string" }, optional: true }],
  ]);
  assert.equal(schema?.attributes.get("nested_set")?.type, { kind: "set", element: { kind: "object", attributes } });
});

test.run();
