import { Construct } from "constructs";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { at, defineModule, fn, moduleOutput, op, Stack, synthesize, TerraformData, t, tpl } from "../../lib/index.js";
import { engineTest, runEngine, tryEngine } from "../support/engines.js";
import { appWith, bindings, cleanStack, evaluate, written } from "./support.js";

const test = suite("modules");

const Leaf = defineModule("leaf", {
  inputs: { text: t.string, suffix: { type: t.string, default: "!", nullable: false } },
  build: (scope, { text, suffix }) => ({
    text: new TerraformData(scope, "this", { input: tpl`${text}${suffix}` }).output,
  }),
});
const Branch = defineModule("branch", {
  inputs: { texts: t.set(t.string) },
  build(scope, { texts }) {
    const leaves = Leaf.forEach(scope, "leaf", texts, (each) => ({ text: each.value }));
    return { first: moduleOutput(at(leaves, "a").text, { description: "costs ${nothing}" }) };
  },
});
const Tree = defineModule("tree", {
  build: (scope) => ({ text: Branch.count(scope, "branch", 2, () => ({ texts: ["a", "b"] }))[1].first }),
});

engineTest(test, "modules nest, and repeat at every level", (engine) => {
  const values = evaluate(engine, (stack) => ({
    deep: new Tree(stack, "tree").text,
    direct: new Leaf(stack, "leaf", { text: "b", suffix: null }).text,
  }));
  assert.equal(values, { deep: "a!", direct: "b!" });
});

test("a definition is built and written once for each stack, and the bytes never change", () => {
  let builds = 0;
  const Counted = defineModule("counted", { build: () => void builds++ });
  const declare = (main, app) => {
    for (const stack of [main, new Stack(app, "other")]) for (const id of ["a", "b"]) new Counted(stack, id);
    new Tree(main, "tree");
  };
  const app = appWith(declare);
  const { files } = synthesize(app);
  assert.is(builds, 2);
  assert.equal(Object.keys(files).sort(), [
    "main/main.tf.json",
    "main/modules/branch/main.tf.json",
    "main/modules/counted/main.tf.json",
    "main/modules/leaf/main.tf.json",
    "main/modules/tree/main.tf.json",
    "other/main.tf.json",
    "other/modules/counted/main.tf.json",
  ]);
  assert.equal(synthesize(app).files, files);
  assert.equal(synthesize(appWith(declare)).files, files);
});

test("an address is made of ids, unless a name is given", () => {
  const stack = cleanStack((scope) => {
    const inner = new Construct(new Construct(scope, "web"), "db");
    new TerraformData(inner, "main");
    new TerraformData(inner, "old", {}, { name: "legacy" });
    new Tree(inner, "main");
  });
  assert.equal(Object.keys(stack.json.resource.terraform_data), ["web_db_main", "legacy"]);
  assert.equal(stack.block("module.web_db_main.module.branch.module.leaf.terraform_data.this"), {
    input: "${var.text}${var.suffix}",
  });
  assert.is(stack.block("module.web_db_main.terraform_data.missing"), undefined);
});

engineTest(test, "an input's validation can read the other inputs", (engine) => {
  const Range = defineModule("range", {
    inputs: {
      low: t.number,
      high: {
        type: t.number,
        validations: (self, { low }) => [{ condition: op.gt(self, low), message: tpl`must be above ${low}` }],
      },
    },
    build() {},
  });
  const directory = written(
    appWith((stack) => new Range(stack, "range", { low: 5, high: 1 })),
    { engine },
  );
  runEngine(engine, directory, "init");
  assert.match(tryEngine(engine, directory, "plan").stderr, "must be above 5");
});

engineTest(test, "provider aliases pass through modules, and defaults can be replaced", async (engine) => {
  const random = await bindings("random");
  const Inner = defineModule("inner", {
    providers: { replica: random.Provider },
    build: (scope, _inputs, { replica }) => ({
      words: fn.concat(
        [new random.Pet(scope, "default").id],
        [new random.Pet(scope, "aliased", {}, { provider: replica }).id],
      ),
    }),
  });
  const Outer = defineModule("outer", {
    providers: { passed: random.Provider },
    build: (scope, _inputs, { passed }) => ({
      words: new Inner(scope, "inner", {}, { providers: { replica: passed } }).words,
    }),
  });
  const app = appWith((stack) => {
    const [east, west] = ["east", "west"].map((alias) => new random.Provider(stack, alias, {}, { alias }));
    new Outer(stack, "outer", {}, { providers: { passed: east, random: west } });
    new random.Pet(stack, "root", {}, { provider: west });
  });
  const directory = written(app, { engine });
  runEngine(engine, directory, "init");
  runEngine(engine, directory, "apply", "-auto-approve");
  const { resources } = JSON.parse(runEngine(engine, directory, "state", "pull"));
  const aliases = Object.fromEntries(resources.map(({ name, provider }) => [name, provider.split("].")[1]]));
  assert.equal(aliases, { root: "west", default: "west", aliased: "east" });
});

test.run();
