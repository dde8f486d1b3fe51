import { Construct } from "constructs";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import {
  App,
  asset,
  bind,
  Check,
  cond,
  defineModule,
  fn,
  forList,
  forMap,
  forward,
  hcl,
  Import,
  Local,
  Moved,
  moduleOutput,
  Output,
  op,
  Removed,
  Stack,
  splat,
  spread,
  TerraformData,
  t,
  tpl,
  Variable,
} from "../../lib/index.js";
import { diagnosticsOf, lineAt } from "./support.js";

const test = suite("mistakes in a program");

const data = (scope, id = "a") => new TerraformData(scope, id);
const Empty = defineModule("empty", { build() {} });
const call = (scope, build, more = {}) => new (defineModule("m", { ...more, build }))(scope, "m");

function leaked(scope) {
  let found: unknown;
  TerraformData.forEach(scope, "source", ["a"], (each) => {
    found = each.key;
    return {};
  });
  return found;
}

function circular() {
  const object = { list: [] };
  object.list.push(object, object);
  return object;
}

/** The code, a part of the message and its remedy, and a program with that one mistake. */
const MISTAKES = [
  ["invalid-value", "NaN is not a number", (s) => new Local(s, "a", { deep: [Number.NaN] })],
  ["invalid-value", "Infinity", (s) => new Local(s, "a", op.add(1, 1 / 0))],
  ["invalid-value", "instance of Date.*toISOString", (s) => new Local(s, "a", new Date())],
  ["invalid-value", "instance of Map.*fromEntries", (s) => new Local(s, "a", new Map())],
  ["invalid-value", "Promise.*await", (s) => new Local(s, "a", Promise.resolve())],
  ["invalid-value", "a function is not", (s) => new Local(s, "a", () => 1)],
  ["invalid-value", "a type constraint is not", (s) => new Local(s, "a", t.string)],
  ["invalid-value", "a construct is not", (s) => new Local(s, "a", new Construct(s, "c"))],
  ["invalid-value", "contains itself", (s) => new Local(s, "a", circular())],
  ["invalid-value", "surrogate", (s) => new Local(s, "a", "😀".slice(1))],
  ["invalid-value", "normalised", (s) => new Local(s, "a", { é: 1, "e\u0301": 2 })],
  ["invalid-value", "undefined.*null", (s) => new Local(s, "a", fn.coalesce(undefined, 1))],
  ["invalid-value", "null cannot be part of a text", (s) => new Local(s, "a", tpl`a ${null}`)],
  ["invalid-value", "last argument", (s) => new Local(s, "a", fn.max(spread([1]), 2))],
  [
    "invalid-value",
    "use forList",
    (s) =>
      new Local(
        s,
        "a",
        splat([1], (n) => op.neg(n)),
      ),
  ],
  ["invalid-value", "a key and an item", () => forMap([1], (n) => n)],
  ["invalid-value", "must be an object literal", (s) => new TerraformData(s, "a", new Local(s, "args", {}))],
  ["invalid-value", "must be a callback", (s) => TerraformData.count(s, "a", 2, { input: 1 })],
  ["invalid-value", "default cannot hold references", (s) => new Variable(s, "a", { default: data(s).id })],
  ["invalid-value", "a string is not a type", (s) => new Variable(s, "a", { type: "string" })],
  ["invalid-value", "only for the attributes", (s) => new Variable(s, "a", { type: t.optional(t.string) })],
  [
    "invalid-value",
    "true or false.*TypeScript",
    (s) => new TerraformData(s, "a", {}, { preventDestroy: op.not(true) }),
  ],
  ["invalid-value", "undefined cannot be waited for", (s) => new TerraformData(s, "a", {}, { dependsOn: [undefined] })],
  ["invalid-value", "a string cannot be waited for", (s) => new TerraformData(s, "a", {}, { dependsOn: ["a.b"] })],
  [
    "invalid-value",
    "computed value.*Local",
    (s) => new TerraformData(s, "b", {}, { dependsOn: [cond(true, data(s), null)] }),
  ],
  ["invalid-value", "dependsOn must be an array", (s) => new TerraformData(s, "b", {}, { dependsOn: data(s) })],
  ["invalid-value", "attributes of self", (s) => new TerraformData(s, "a", {}, { ignoreChanges: ["input"] })],
  ["invalid-value", "named node, write at", (s) => new Local(s, "a", data(s).node)],
  [
    "missing-instance-key",
    "name the whole resource",
    (s) => new TerraformData(s, "b", {}, { replaceTriggeredBy: [TerraformData.when(s, "a", true, {}).output] }),
  ],
  [
    "ephemeral-value",
    "cannot reach another stack",
    (s, app) => new Local(new Stack(app, "b"), "a", new Variable(s, "a", { type: t.string, ephemeral: true })),
  ],
  ["invalid-value", "not an address", (s) => new Moved(s, "a", { from: "a b", to: data(s) })],
  ["invalid-value", "holds no resource", (s) => new Moved(s, "a", { from: "old", to: new Construct(s, "new") })],
  ["invalid-value", "where HCL needs a name", (s) => new Local(s, "a", hcl`var.${"name"}`)],
  [
    "invalid-value",
    "name v1 in this hcl",
    (s) =>
      new Local(
        s,
        "a",
        forList([1], (n) => hcl`[for v1 in [2] : ${n}]`),
      ),
  ],
  [
    "invalid-value",
    "backend's argument cannot hold",
    (s, app) => new Stack(app, "b", { backend: { s3: { key: data(s).id } } }),
  ],
  ["invalid-value", "read \\${ and %{", (_, app) => new Stack(app, "b", { backend: { s3: { key: "${a}" } } })],
  ["syntax", "in this hcl", (s) => new Local(s, "a", hcl`1 +`)],
  ["unknown-argument", "did you mean dependsOn", (s) => new TerraformData(s, "a", {}, { depends_on: [] })],
  ["unknown-argument", "class's forEach", (s) => new TerraformData(s, "a", {}, { forEach: [] })],
  ["unknown-argument", "did you mean sensitive", (s) => new Output(s, "a", { value: 1, sensitve: true })],
  ["unknown-argument", "did you mean where", () => forList([1], (n) => n, { were: () => true })],
  ["unknown-argument", "not an input of any module", (s) => new Empty(s, "a", { count: 2 })],
  ["unknown-argument", "did you mean bucket", (_, app) => new Stack(app, "b", { backend: { s3: { buckt: "a" } } })],
  ["unknown-argument", "did you mean inputs", (s) => call(s, () => {}, { input: {} })],
  ["missing-argument", "value is missing", (s) => new Output(s, "a", { value: undefined })],
  ["missing-argument", "destroy is missing", (s) => new Removed(s, "a", { from: "terraform_data.gone" })],
  ["missing-argument", "id is missing", (s) => new Import(s, "a", { to: data(s) })],
  [
    "undeclared-reference",
    "did you mean name",
    (s) => call(s, (_, inputs) => ({ a: inputs.nam }), { inputs: { name: t.any } }),
  ],
  ["unbound-forward", "never gets a value", (s) => new Local(s, "a", forward())],
  [
    "escaped-iterator",
    "each.key is used outside",
    (s) => TerraformData.forEach(s, "a", ["a"], () => ({ input: leaked(s) })),
  ],
  [
    "escaped-iterator",
    "index is used outside",
    (s) => TerraformData.count(s, "a", 1, (n) => ({ input: new Local(s, "n", n) })),
  ],
  ["escaped-iterator", "value is used outside", (s) => forList([1], (n) => new Local(s, "a", n))],
  ["foreign-reference", "add the input a_id to the module m", (s) => call(s, () => ({ id: data(s).id }))],
  ["foreign-reference", "add the input a", (s) => call(s, () => ({ a: moduleOutput(1, { dependsOn: [data(s)] }) }))],
  ["foreign-reference", "as the output a_id", (s) => call(s, (scope) => void new Local(s, "a", data(scope).id))],
  ["foreign-reference", "one app", (s) => new Local(s, "a", data(new Stack(new App(), "other")).id)],
  ["invalid-name", '"a/b" cannot be', (s) => data(s, "a/b")],
  ["invalid-name", '"my app_a" cannot be', (s) => data(new Construct(s, "my app"))],
  ["invalid-name", '"1a" cannot be the name of a module', (s) => new (defineModule("1a", { build() {} }))(s, "a")],
  ["invalid-name", "cannot be called version", (s) => new Variable(s, "version", { type: t.string })],
  ["invalid-name", "id of a stack", (_, app) => new Stack(app, "../up")],
  ["invalid-name", "must be an id", (s) => data(s, new Local(s, "id", "a"))],
  ["invalid-block", "not inside a stack", (_, app) => data(app)],
  ["invalid-block", "in no other stack", (s) => new Stack(s, "inner")],
  ["invalid-block", "module's inputs", (s) => call(s, (scope) => void new Variable(scope, "a", { default: 1 }))],
  ["invalid-block", "return it from build", (s) => call(s, (scope) => void new Output(scope, "a", { value: 1 }))],
  [
    "invalid-block",
    "a check can hold a data source",
    (s) => new Check(s, "a", (c) => [{ condition: op.ne(data(c).id, ""), message: "" }]),
  ],
  ["invalid-block", "would not run the constructor", (s) => class Mine extends TerraformData {}.when(s, "a", true)],
];

for (const [code, text, program] of MISTAKES) {
  test(`${code}: ${text}`, () => {
    const found = diagnosticsOf(program);
    assert.equal(
      found.map((diagnostic) => [diagnostic.code, diagnostic.severity]),
      [[code, "error"]],
      found.map((d) => d.message).join("\n"),
    );
    assert.match(`${found[0].message}; ${found[0].help}`, new RegExp(text));
    assert.ok(found[0].help);
    assert.match(found[0].location.file, "mistakes.test.ts");
  });
}

test("a collision shows both places", () => {
  const found = diagnosticsOf((stack, app) => {
    new TerraformData(new Construct(stack, "a"), "b"); // first
    new TerraformData(stack, "a_b"); // second
    new Local(stack, "a", 1); // first
    new Local(stack, "a", 2); // second
    const One = defineModule("same", { build() {} }); // first
    const Other = defineModule("Same", { build() {} }); // second
    new One(stack, "one");
    new Other(stack, "other");
    new Stack(app, "twin"); // first
    new Stack(app, "Twin"); // second
  });
  assert.is(found.length, 4);
  for (const { code, location, notes } of found) {
    assert.is(code, "duplicate-address");
    assert.match(lineAt(location), "// second");
    assert.match(lineAt(notes[0].location), "// first");
  }
});

test("a callback's parameter cannot leave by way of a forward", () => {
  const found = diagnosticsOf((stack) => {
    const smuggled = forward();
    TerraformData.forEach(stack, "reader", ["b"], () => ({ input: smuggled }));
    bind(smuggled, leaked(stack));
  });
  assert.equal(
    found.map(({ code, location }) => [code, /"reader"/.test(lineAt(location))]),
    [["escaped-iterator", true]],
  );
});

test("a forward is bound once, and not to itself", () => {
  const twice = (stack) => {
    const value = forward();
    bind(value, 1);
    bind(value, data(stack));
  };
  assert.match(diagnosticsOf(twice)[0].message, "has a value already");
  for (const wrap of [(value) => value, (value) => [value.a], (value) => fn.upper(value)]) {
    const found = diagnosticsOf((stack) => {
      const value = forward();
      bind(value, wrap(value));
      new Local(stack, "a", value);
    });
    assert.equal(
      found.map(({ message }) => message),
      ["this value contains itself"],
    );
  }
});

test("a fault in a value that crosses stacks is reported once, and not as a secret in its reader", () => {
  const found = diagnosticsOf((stack, app) => {
    const text = new Local(stack, "text", fn.file(asset("absent.txt")));
    new Output(new Stack(app, "reader"), "text", { value: text });
  });
  assert.equal(
    found.map(({ code }) => code),
    ["missing-file"],
  );
});

test("one run reports the faults of lowering, the checks and the graph together", () => {
  const found = diagnosticsOf((stack) => {
    const later = forward();
    const first = new TerraformData(stack, "first", { input: later, triggers_replace: Number.NaN }, { dependOn: [] });
    bind(later, new TerraformData(stack, "second", { input: first.id, imput: first.ouput }).id);
  });
  assert.equal(found.map(({ code }) => code).sort(), [
    "cycle",
    "invalid-value",
    "unknown-argument",
    "unknown-argument",
    "unknown-attribute",
  ]);
});

test.run();
