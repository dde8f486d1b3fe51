import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Construct } from "constructs";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import {
  App,
  defineModule,
  Local,
  Policy,
  RemoteState,
  Stack,
  SynthError,
  synthesize,
  TerraformData,
} from "../../lib/index.js";
import { tempDirectory } from "../support/files.js";
import { appWith, cleanStack, diagnosticsOf, lineAt } from "./support.js";

const test = suite("testing and policies");

const Inner = defineModule("inner", {
  build: (scope) => ({ id: new TerraformData(scope, "a", { input: "inner" }).id }),
});

test("waitsFor follows chains and modules, and refuses an unknown node", () => {
  const stack = cleanStack((scope) => {
    const id = new Local(scope, "id", new Inner(scope, "inner").id);
    new TerraformData(scope, "reader", { input: id });
    new TerraformData(scope, "after", {}, { dependsOn: [new Inner(scope, "whole")] });
  });
  assert.is(stack.waitsFor("terraform_data.reader", "module.inner.terraform_data.a"), true);
  assert.is(stack.waitsFor("module.inner.terraform_data.a", "terraform_data.reader"), false);
  assert.is(stack.waitsFor("terraform_data.reader", "module.inner"), false);
  assert.is(stack.waitsFor("terraform_data.after", "module.whole"), true);
  assert.throws(() => stack.waitsFor("terraform_data.raeder", "local.id"), /did you mean terraform_data.reader/);
  const edge = JSON.parse(JSON.stringify(stack.graph)).edges.find(
    ({ from, to }) => from === "terraform_data.reader" && to === "local.id",
  );
  assert.match(lineAt(edge.location), '"reader"');
});

test("policies amend in order, reach into modules, and leave the program as it was", () => {
  const seen = [];
  const app = appWith((stack, root) => {
    const wrap = (label) => (resource) => resource.amend({ input: [label, resource.args.input] });
    new Policy(stack, "stack", TerraformData, wrap("stack"));
    new Policy(root, "app", wrap("app"));
    new Policy(root, "look", (resource) =>
      seen.push([resource.address, resource.accepts("input"), resource.accepts("output")]),
    );
    new Inner(stack, "inner");
    new RemoteState(stack, "other", { backend: "local" });
    TerraformData.count(new Stack(root, "other"), "b", 1, (index) => ({ input: index }));
  });
  const { stacks, files, diagnostics } = synthesize(app);
  assert.equal(diagnostics, []);
  assert.equal(stacks[0].block("module.inner.terraform_data.a").input, ["stack", ["app", "inner"]]);
  assert.equal(stacks[1].block("terraform_data.b").input, ["app", "${count.index}"]);
  assert.equal(seen, [
    ["terraform_data.a", true, false],
    ["terraform_data.b", true, false],
  ]);
  assert.equal(synthesize(app).files, files);
});

test("a refusal names the resource's line and the policy's", () => {
  const [found] = diagnosticsOf((stack) => {
    new Policy(stack, "strict", (resource) => resource.refuse("not here", "remove it"));
    new TerraformData(stack, "offender");
  });
  assert.equal([found.code, found.message, found.help], ["policy", "terraform_data.offender: not here", "remove it"]);
  assert.match(lineAt(found.location), "offender");
  assert.match(lineAt(found.notes[0].location), "new Policy");
});

test("a policy cannot declare blocks, and its amendments are checked", () => {
  const withPolicy = (visit) =>
    diagnosticsOf((stack) => {
      new TerraformData(stack, "a");
      new Policy(stack, "policy", (resource) => visit(resource, stack));
    }).map(({ code }) => code);
  assert.equal(
    withPolicy((_, stack) => void new TerraformData(stack, "late")),
    ["invalid-block"],
  );
  assert.equal(
    withPolicy((resource) => resource.amend({ tags: {} })),
    ["unknown-argument"],
  );
  assert.equal(
    withPolicy(async () => {}),
    ["invalid-value"],
  );
});

test("a construct's validation becomes a diagnostic near it", () => {
  const [found] = diagnosticsOf((stack) => {
    const group = new Construct(stack, "group");
    new TerraformData(group, "member");
    group.node.addValidation({ validate: () => ["too small"] });
  });
  assert.equal([found.code, found.message], ["validation", "main/group: too small"]);
  assert.match(lineAt(found.location), '"member"');
});

test("app.synth writes the output, or throws and writes nothing", () => {
  const build = (input) => {
    const app = new App({ outdir: join(tempDirectory(), "out") });
    new TerraformData(new Stack(app, "main"), "a", { input });
    return app;
  };
  const good = build(1);
  assert.equal(good.synth(), []);
  assert.is(
    readFileSync(join(good.outdir, "main", "main.tf.json"), "utf8"),
    synthesize(good).files["main/main.tf.json"],
  );
  const bad = build(Number.NaN);
  assert.throws(
    () => bad.synth(),
    (cause) => cause instanceof SynthError && cause.diagnostics[0].code === "invalid-value",
  );
  assert.not.ok(existsSync(bad.outdir));
  assert.equal(synthesize(bad).files, {});
});

test.run();
