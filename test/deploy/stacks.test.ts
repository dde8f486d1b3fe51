import { test } from "uvu";
import * as assert from "uvu/assert";
import { engineTest } from "../support/engines.js";
import { deployAndDestroy, sharing } from "./sharing.js";
import { Project, usually, YES } from "./support.js";

const PAIR = `
const base = new Stack(app, "base");
const web = new Stack(app, "web");
const network = new TerraformData(base, "network", {});`;
const READING = `${PAIR}\nnew TerraformData(web, "server", { input: network.id });`;

engineTest(test, "stacks share values, null and sensitive ones too, through local state", (engine) => {
  deployAndDestroy(new Project(engine, sharing()));
});

engineTest(
  test,
  "a reader waits for an output that its producer has gained, and can still be destroyed",
  (engine) => {
    const project = new Project(engine, READING);
    project.ok("apply", ...YES);
    assert.equal(Object.keys(project.state("base").outputs), ["terraform_data--network--id"]);

    project.edit(`${READING}\nnew TerraformData(web, "more", { input: network.output });`);
    assert.match(project.refuses("apply", "web", ...YES), "since it gained terraform_data--network--output");
    assert.match(project.refuses("destroy", "web", ...YES), "synth destroy web -- -refresh=false");
    assert.match(project.ok("destroy", "web", ...YES, "-refresh=false").stdout, "1 destroyed");
    assert.match(project.ok("destroy", "base", ...YES).stdout, "1 destroyed");
  },
  usually("terraform"),
);

engineTest(
  test,
  "a reader counts for as long as its state reads, whatever the program says",
  (engine) => {
    const project = new Project(engine, READING);
    project.ok("apply", ...YES);
    const apart = `const web = new Stack(app, "web"); new Stack(app, "base"); new TerraformData(web, "server", {});`;
    project.edit(apart);

    const warning = "stack base will destroy terraform_data.network, which the deployed stack web may still use";
    assert.match(project.ok("plan", "base").stderr, warning);
    assert.match(project.refuses("apply", "base", ...YES, "-destroy"), "while stack web still reads it");
    assert.equal(project.ok("plan", "--", "-destroy").visited, ["web", "base"]);

    project.ok("apply", "web", ...YES);
    assert.not.match(project.ok("plan", "base").stderr, "[state]");
    project.ok("destroy", "base", ...YES);
  },
  usually("tofu"),
);

engineTest(
  test,
  "each workspace reads its own producer, and its state outlives the output folder",
  (engine) => {
    const project = new Project(engine, `${READING}\nnew Output(web, "seen", { value: network.id });`);
    project.ok("apply", "base", ...YES);
    project.write({ "synth.out/web/.terraform/environment": "blue" });
    assert.match(project.refuses("apply", ...YES), "stack web is in workspace blue, but stack base");

    project.env.TF_WORKSPACE = "blue";
    assert.match(project.refuses("plan", "web"), "has never been applied in workspace blue");
    assert.match(project.ok("apply", ...YES).stderr, "==> apply web (workspace blue)");
    project.remove("synth.out");
    const [network] = JSON.parse(project.read("terraform.base.tfstate.d/blue/terraform.tfstate")).resources;
    assert.is(project.ok("output", "--", "-raw", "seen").stdout, network.instances[0].attributes.id);
  },
  usually("terraform"),
);

test("stacks that wait for each other are reported hop by hop, and nothing is written", () => {
  const project = new Project(
    "terraform",
    `const [a, b, c] = ["a", "b", "c"].map((name) => new Stack(app, name));
     const [inA, inB, inC] = [a, b, c].map((stack) => new TerraformData(stack, "source", {}));
     new TerraformData(a, "reader", { input: inB.id });
     new TerraformData(b, "waiter", {}, { dependsOn: [inC] });
     new Output(c, "seen", { value: inA.id });`,
  );
  const [diagnostic, ...others] = JSON.parse(project.run(1, ["--json"]).stdout).diagnostics;
  assert.equal([diagnostic.code, others], ["stack-cycle", []]);
  assert.equal(
    diagnostic.cycle.map(({ location }: { location: { line: number } }) => location.line),
    [5, 6, 7],
  );
  assert.match(project.refuses(), /1\. .*\n +main.ts:5:.*\n +2\. .*\n +main.ts:6:.*\n +3\. .*\n +main.ts:7:/);
  assert.not(project.has("synth.out"));
});

test.run();
