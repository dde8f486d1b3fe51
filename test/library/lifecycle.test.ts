import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Construct } from "constructs";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import {
  at,
  Check,
  defineModule,
  fn,
  Import,
  Moved,
  moduleOutput,
  Output,
  op,
  Removed,
  TerraformData,
  t,
  tpl,
  Variable,
} from "../../lib/index.js";
import { apply, engineTest, runEngine, tryEngine } from "../support/engines.js";
import { tempDirectory } from "../support/files.js";
import { appWith, bindings, compileIn, plannedChanges, written } from "./support.js";

const test = suite("lifecycle");

engineTest(test, "lifecycle options decide what a change does", async (engine) => {
  const random = await bindings("random");
  const app = appWith((stack) => {
    const version = new Variable(stack, "revision", { type: t.string, default: "1" });
    const source = new TerraformData(stack, "source", { input: version });
    const sources = TerraformData.count(stack, "sources", 2, (index) => ({ input: at(["fixed", version], index) }));
    new TerraformData(stack, "ignoring", { input: version }, { ignoreChanges: (self) => [self.input] });
    new TerraformData(stack, "ignoring_all", { input: version }, { ignoreChanges: "all" });
    new random.Pet(stack, "one_key", { keepers: { version } }, { ignoreChanges: (self) => [self.keepers.version] });
    new random.Pet(stack, "other_key", { keepers: { version } }, { ignoreChanges: (self) => [self.keepers.other] });
    new TerraformData(stack, "triggered", {}, { replaceTriggeredBy: [source.output], createBeforeDestroy: true });
    TerraformData.count(
      stack,
      "paired",
      2,
      () => ({}),
      (index) => ({ replaceTriggeredBy: [at(sources, index)] }),
    );
    const pets = random.Pet.forEach(stack, "pets", ["a"], () => ({ keepers: { version, fixed: "1" } }));
    new TerraformData(stack, "by_key", {}, { replaceTriggeredBy: [pets.a.keepers.version] });
    new TerraformData(stack, "by_fixed_key", {}, { replaceTriggeredBy: [pets.a.keepers.fixed] });
    new TerraformData(stack, "kept", {}, { preventDestroy: true });
  });
  const directory = written(app, { engine });
  apply(engine, directory);
  assert.equal(plannedChanges(engine, directory, "-var=revision=2"), {
    "terraform_data.source": "update",
    "terraform_data.sources[1]": "update",
    "random_pet.other_key": "delete,create",
    'random_pet.pets["a"]': "delete,create",
    "terraform_data.by_key": "delete,create",
    "terraform_data.triggered": "create,delete",
    "terraform_data.paired[1]": "delete,create",
  });
  assert.match(tryEngine(engine, directory, "plan", "-destroy").stderr, "prevent_destroy");
});

engineTest(test, "a path into a value of any type gets a warning exactly where the engine loses it", (engine) => {
  const app = appWith((stack) => {
    const revision = new Variable(stack, "revision", { type: t.string, default: "1" });
    const inputs = { object: { key: revision, "a b": revision }, map: fn.tomap({ key: revision }) };
    for (const [name, input] of Object.entries(inputs)) {
      const source = new TerraformData(stack, name, { input });
      new TerraformData(stack, `ignoring_${name}`, { input }, { ignoreChanges: (self) => [self.input.key] });
      new TerraformData(stack, `after_${name}`, {}, { replaceTriggeredBy: [source.input.key] });
      if (name === "object") new TerraformData(stack, "odd", {}, { replaceTriggeredBy: [source.input["a b"]] });
    }
    const plain = { key: revision };
    new TerraformData(stack, "ignoring_plain", { input: plain }, { ignoreChanges: (self) => [self.input.key] });
  });
  const root = tempDirectory();
  const { diagnostics, files } = compileIn(root, app, { engine });
  assert.equal(
    diagnostics.map(({ severity, message }) => `${severity}: ${message}`),
    [
      "warning: replaceTriggeredBy cannot single out a b in input: it is an object, and that key is not a name",
      "warning: ignoreChanges finds key in input only if that is an object, and it may be a map",
      "warning: replaceTriggeredBy finds key in input only if that is an object, and it may be a map",
    ],
  );
  const directory = tempDirectory({ "main.tf.json": files().get("main/main.tf.json").content });
  apply(engine, directory);
  const changes = plannedChanges(engine, directory, "-var=revision=2");
  assert.equal(
    ["ignoring_plain", "ignoring_map", "after_object", "after_map", "odd"].map(
      (name) => changes[`terraform_data.${name}`],
    ),
    [undefined, "update", "delete,create", undefined, undefined],
  );
});

engineTest(test, "each kind of condition fails with its message", async (engine) => {
  const local = await bindings("local");
  const app = appWith((stack) => {
    const failing = new Variable(stack, "failing", {
      type: t.string,
      default: "",
      validations: (self) => [{ condition: op.ne(self, "validation"), message: tpl`${self} failed` }],
    });
    const unless = (value, kind) => [{ condition: op.ne(value, kind), message: `${kind} failed at \${100}%` }];
    const options = {
      preconditions: unless(failing, "precondition"),
      postconditions: (self) => unless(self.input, "postcondition"),
    };
    new TerraformData(stack, "a", { input: failing }, options);
    new Output(stack, "a", { value: 1, preconditions: unless(failing, "output") });
    new Check(stack, "health", (scope) => {
      const file = new local.data.File(scope, "own", { filename: "main.tf.json" });
      return [{ condition: op.ne(file.content, ""), message: "empty" }, ...unless(failing, "check")];
    });
  });
  const directory = written(app, { engine });
  apply(engine, directory);
  assert.match(tryEngine(engine, directory, "plan", "-var=failing=validation").stderr, "validation failed");
  for (const kind of ["precondition", "postcondition", "output", "check"]) {
    const { status, stdout, stderr } = tryEngine(engine, directory, "plan", `-var=failing=${kind}`);
    assert.match(stdout + stderr, `${kind} failed at \${100}%`);
    assert.is(status, kind === "check" ? 0 : 1);
  }
});

engineTest(test, "provisioners run in order, at creation and at destruction", (engine) => {
  const log = (text) => ({ type: "local-exec", command: 'echo "$TEXT" >> log', environment: { TEXT: text } });
  const app = appWith((stack) => {
    TerraformData.forEach(
      stack,
      "a",
      ["k"],
      () => ({ input: "stored" }),
      (each) => ({
        connection: (self) => ({ host: self.input }),
        provisioners: (self) => [
          log(tpl`first ${self.output}`),
          { type: "local-exec", command: "exit 1", on_failure: "continue" },
          log("second ${HOME}"),
          { ...log(tpl`last ${self.output} ${each.key}`), when: "destroy" },
        ],
      }),
    );
  });
  const directory = written(app, { engine });
  apply(engine, directory);
  runEngine(engine, directory, "destroy", "-auto-approve");
  assert.is(readFileSync(join(directory, "log"), "utf8"), "first stored\nsecond ${HOME}\nlast stored k\n");
});

engineTest(test, "Moved, Removed and Import keep what exists", (engine) => {
  const Part = defineModule("part", { build: (scope) => void new TerraformData(scope, "inner") });
  const component = (stack, id) => {
    const scope = new Construct(new Construct(stack, "outer"), id);
    TerraformData.count(scope, "a", 2, () => ({}));
    new Part(new Construct(scope, "deep"), "b");
    new TerraformData(scope, "c", {}, { name: "pinned" });
    return scope;
  };
  const root = tempDirectory();
  const before = appWith((stack) => {
    component(stack, "old");
    for (const id of ["single", "wrapped", "forgotten", "destroyed"]) new TerraformData(stack, id);
  });
  apply(engine, written(before, { root, engine }));

  const after = appWith((stack) => {
    new Moved(stack, "component", { from: "old", to: component(stack, "new") });
    const keyed = TerraformData.forEach(stack, "keyed", ["${a}"], () => ({}));
    new Moved(stack, "single", { from: "terraform_data.single", to: at(keyed, "${a}") });
    new Part(stack, "wrapper");
    new Moved(stack, "wrapped", { from: "terraform_data.wrapped", to: "module.wrapper.terraform_data.inner" });
    new Removed(stack, "forgotten", { from: "terraform_data.forgotten", destroy: false });
    const provisioners = [{ type: "local-exec", when: "destroy", command: "touch gone" }];
    new Removed(stack, "destroyed", { from: "terraform_data.destroyed", destroy: true }, { provisioners });
    new Import(stack, "one", { to: new TerraformData(stack, "imported"), id: "one" });
    const many = TerraformData.forEach(stack, "many", ["x"], () => ({}));
    Import.forEach(stack, "many", { x: "two" }, (each) => ({ to: at(many, each.key), id: each.value }));
  });
  const directory = written(after, { root, engine });
  assert.equal(plannedChanges(engine, directory), {
    "terraform_data.forgotten": "forget",
    "terraform_data.destroyed": "delete",
    "terraform_data.imported": "import",
    'terraform_data.many["x"]': "import",
  });
  apply(engine, directory);
  assert.ok(existsSync(join(directory, "gone")));
});

engineTest(test, "renames of one construct, and of those around it, hold from any earlier state", (engine) => {
  const declare = (scope, outerId, innerId) => {
    const outer = new Construct(scope, outerId);
    const inner = new Construct(outer, innerId);
    new TerraformData(inner, "a");
    return { outer, inner };
  };
  const histories = ["first", "second", "last"].flatMap((outer) => ["former", "inner"].map((inner) => [outer, inner]));
  const eachHistory = (run) =>
    appWith((stack) => histories.map((ids, index) => run(new Construct(stack, `h${index}`), ids)));
  const root = tempDirectory();
  const before = eachHistory((scope, [outer, inner]) => declare(scope, outer, inner));
  apply(engine, written(before, { root, engine }));

  const after = eachHistory((scope) => {
    const { outer, inner } = declare(scope, "last", "inner");
    new Moved(outer, "inner", { from: "former", to: inner });
    for (const from of ["first", "second"]) new Moved(scope, from, { from, to: outer });
  });
  assert.equal(plannedChanges(engine, written(after, { root, engine })), {});
});

engineTest(
  test,
  "ephemeral values pass through modules and stay out of the state, and a write-only argument takes them",
  async (engine) => {
    const [random, tls, aws] = await Promise.all(["random", "tls", "aws"].map(bindings));
    const Secrets = defineModule("secrets", {
      inputs: { algorithm: { type: t.string, ephemeral: true } },
      build: (scope, { algorithm }) => ({
        key: moduleOutput(new tls.ephemeral.PrivateKey(scope, "this", { algorithm }).private_key_pem, {
          ephemeral: true,
          sensitive: true,
        }),
      }),
    });
    const keyIn = (stack) => {
      const algorithm = new Variable(stack, "algorithm", { type: t.string, default: "ED25519", ephemeral: true });
      return new Secrets(stack, "secrets", { algorithm }).key;
    };
    const app = appWith((stack) => {
      const password = new random.ephemeral.Password(stack, "this", { length: 12 });
      const environment = { KEY: keyIn(stack), LENGTH: tpl`${fn.length(password.result)}` };
      new TerraformData(
        stack,
        "a",
        {},
        { provisioners: [{ type: "local-exec", command: 'echo "$LENGTH $KEY" > seen', environment }] },
      );
    });
    const directory = written(app, { engine });
    apply(engine, directory);
    assert.match(readFileSync(join(directory, "seen"), "utf8"), /^12 -----BEGIN PRIVATE KEY/);
    assert.not.match(runEngine(engine, directory, "state", "pull"), "PRIVATE KEY");

    const parameter = { name: "key", type: "SecureString", value_wo_version: 1 };
    const stored = written(
      appWith((stack) => new aws.SsmParameter(stack, "key", { ...parameter, value_wo: keyIn(stack) })),
      { engine },
    );
    runEngine(engine, stored, "init");
    runEngine(engine, stored, "validate");
  },
);

engineTest(test, "a provider's function makes its module require the provider", async (engine) => {
  const time = await bindings("time");
  const Parser = defineModule("parser", {
    build: () => ({ year: time.fn.rfc3339_parse("2001-02-03T04:05:06Z").year }),
  });
  const app = appWith((stack) => new Output(stack, "year", { value: new Parser(stack, "parser").year }));
  assert.equal(apply(engine, written(app, { engine })), { year: 2001 });
});

test.run();
