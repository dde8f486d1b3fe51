import { Construct, DependencyGroup } from "constructs";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import {
  at,
  bind,
  defineModule,
  forward,
  hcl,
  Local,
  moduleOutput,
  Output,
  Stack,
  synthesize,
  TerraformData,
  t,
  Variable,
} from "../../lib/index.js";
import { apply, engineTest, runEngine } from "../support/engines.js";
import { appWith, cleanStack, written } from "./support.js";

const test = suite("dependsOn");

const Pair = defineModule("pair", {
  build(scope) {
    const quick = new TerraformData(scope, "quick");
    const slow = new TerraformData(scope, "slow");
    return { quick: { id: quick.id }, gate: moduleOutput(true, { dependsOn: [slow] }) };
  },
});

/** Each form, and the entries that it must become. */
function forms(stack) {
  const one = new TerraformData(stack, "one");
  const list = TerraformData.count(stack, "list", 2, () => ({}));
  const map = TerraformData.forEach(stack, "map", ["a"], () => ({}));
  const maybe = TerraformData.when(stack, "maybe", true);
  const pair = new Pair(stack, "pair");
  const pairs = Pair.forEach(stack, "pairs", ["a", "b"], () => ({}));
  const optional = Pair.when(stack, "optional", true);
  const key = new Variable(stack, "key", { type: t.string, default: "a" });
  const group = new Construct(stack, "group");
  new TerraformData(new Construct(group, "inner"), "a");
  new Pair(group, "b");
  const later = forward();
  bind(later, pair);
  return {
    resource: [one, "terraform_data.one"],
    attribute: [one.output, "terraform_data.one"],
    instance: [list[1].id, "terraform_data.list[1]"],
    keyed_instance: [map.a, 'terraform_data.map["a"]'],
    computed_instance: [at(map, key).id, "terraform_data.map"],
    optional_resource: [maybe.id, "terraform_data.maybe"],
    call: [pair, "module.pair"],
    output: [pair.quick, "module.pair.quick"],
    path_into_output: [pair.quick.id, "module.pair.quick"],
    output_by_at: [at(pair, "gate"), "module.pair.gate"],
    keyed_output: [pairs.a.quick.id, 'module.pairs["a"].quick'],
    computed_key_output: [at(pairs, key).quick, "module.pairs.quick"],
    optional_output: [optional.quick.id, "module.optional.quick"],
    forward: [later.quick, "module.pair.quick"],
    raw: [hcl`module.pairs.gate`, "module.pairs.gate"],
    variable: [key, "var.key"],
    local: [new Local(stack, "id", { id: one.id }).id, "local.id"],
    construct: [group, "terraform_data.group_inner_a", "module.group_b"],
    dependency_group: [new DependencyGroup(one, pair.quick), "terraform_data.one", "module.pair.quick"],
  };
}

for (const how of ["the option", "addDependency"]) {
  engineTest(test, `every form, by ${how}, is as narrow as it can be and applies`, (engine) => {
    let all = [];
    const app = appWith((stack) => {
      all = Object.entries(forms(stack));
      for (const [name, [dependency]] of all) {
        if (how === "the option") new TerraformData(stack, `on_${name}`, {}, { dependsOn: [dependency] });
        else new TerraformData(stack, `on_${name}`).node.addDependency(dependency);
      }
    });
    const [stack] = synthesize(app).stacks;
    for (const [name, [, ...expected]] of all)
      assert.equal(stack.block(`terraform_data.on_${name}`).depends_on, expected, name);

    const directory = written(app, { engine });
    apply(engine, directory);
    const { resources } = JSON.parse(runEngine(engine, directory, "state", "pull"));
    const recorded = (name) => resources.find((resource) => resource.name === name).instances[0].dependencies;
    assert.equal(recorded("on_output"), ["module.pair.terraform_data.quick"]);
    assert.equal(recorded("on_output_by_at"), ["module.pair.terraform_data.slow"]);
    assert.equal(recorded("on_computed_key_output"), ["module.pairs.terraform_data.quick"]);
    assert.equal(recorded("on_call"), ["module.pair.terraform_data.quick", "module.pair.terraform_data.slow"]);
  });
}

test("a construct's dependency holds for all in it, and none waits for itself", () => {
  const stack = cleanStack((scope) => {
    const first = new TerraformData(scope, "first");
    const group = new Construct(scope, "group");
    new TerraformData(group, "a");
    new Pair(group, "b");
    new Output(group, "c", { value: 1 });
    new TerraformData(group, "last", {}, { dependsOn: [group, first] });
    group.node.addDependency(first);
  });
  for (const address of ["terraform_data.group_a", "module.group_b", "output.group_c"]) {
    assert.equal(stack.block(address).depends_on, ["terraform_data.first"]);
  }
  assert.equal(stack.block("terraform_data.group_last").depends_on, [
    "terraform_data.group_a",
    "module.group_b",
    "terraform_data.first",
  ]);
});

engineTest(test, "a large construct is waited for through one local", (engine) => {
  const app = appWith((stack) => {
    const [below, above] = [new Construct(stack, "below"), new Construct(stack, "above")];
    for (let index = 0; index < 60; index++) new TerraformData(below, `r${index}`);
    new TerraformData(above, "r");
    above.node.addDependency(below);
  });
  assert.is(synthesize(app).stacks[0].block("terraform_data.above_r").depends_on.length, 1);
  const directory = written(app, { engine });
  apply(engine, directory);
  const { resources } = JSON.parse(runEngine(engine, directory, "state", "pull"));
  assert.is(resources.find(({ name }) => name === "above_r").instances[0].dependencies.length, 60);
});

test("depending on something in another stack orders the stacks", () => {
  const { stacks, diagnostics } = synthesize(
    appWith((main, app) => {
      const [second, third] = [new Stack(app, "second"), new Stack(app, "third")];
      new TerraformData(main, "a", {}, { dependsOn: [new TerraformData(second, "b").id] });
      second.node.addDependency(third);
    }),
  );
  assert.equal(diagnostics, []);
  assert.equal(
    stacks.map(({ name }) => name),
    ["third", "second", "main"],
  );
  assert.equal(stacks[2].block("terraform_data.a"), {});
});

test.run();
