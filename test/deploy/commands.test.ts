import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { engineTest } from "../support/engines.js";
import { Project, usually, YES } from "./support.js";

const TWO = `
for (const name of ["a", "b"]) {
  const stack = new Stack(app, name);
  const shared = new Variable(stack, "shared", { type: t.string, default: "" });
  const own = new Variable(stack, "for_" + name, { type: t.string, default: "" });
  new Output(stack, "seen", { value: new TerraformData(stack, "data", { input: [shared, own] }).output });
}
console.log("from the program");`;

engineTest(
  test,
  "the engine asks, and its status is passed on and stops the run",
  (engine) => {
    const project = new Project(engine, TWO);
    const declined = project.run(1, ["apply"], { input: "no\n" });
    assert.match(declined.stdout, "Enter a value");
    assert.match(declined.stderr, "Stopped at stack a; not run: b");
    project.run(0, ["apply", "b"], { input: "yes\n" });
    assert.equal(project.run(2, ["plan", "--", "-detailed-exitcode"]).visited, ["a", "b"]);
  },
  usually("tofu"),
);

engineTest(
  test,
  "paths in flags start where the user stands, and each stack gets its own variables",
  (engine) => {
    const project = new Project(engine, TWO, { "my vars/prod.tfvars": 'shared = "from a file"' });
    const from = "my vars";
    const flags = ["-var-file", "prod.tfvars", "-var", "for_b=x=1", "--out={stack}.plan"];
    project.run(0, ["plan", "--", ...flags], { from });
    assert.ok(project.has("my vars/a.plan"));
    project.ok("apply", "--", "my vars/{stack}.plan");
    assert.equal(project.state("a").outputs.seen.value, ["from a file", ""]);
    assert.equal(JSON.parse(project.ok("output", "b", "--", "-json", "seen").stdout), ["from a file", "x=1"]);
  },
  usually("terraform"),
);

engineTest(
  test,
  "init runs only when something that it reads has changed",
  (engine) => {
    const stack = `const stack = new Stack(app, "s"); new TerraformData(stack, "one", {});`;
    const withModule = `${stack} new (defineModule("m", { inputs: {}, build: () => ({}) }))(stack, "call", {});`;
    const project = new Project(engine, stack);
    const initialises = (...flags: string[]) => project.ok("plan", ...flags).initialised;
    assert.ok(initialises());
    project.edit(`${stack} new TerraformData(stack, "two", {});`);
    assert.not(initialises("--hcl"));
    project.edit(withModule);
    assert.ok(initialises());
    project.remove("synth.out/s/.terraform/modules");
    assert.ok(initialises());
    assert.not(initialises());
  },
  usually("terraform"),
);

engineTest(
  test,
  "the lock file lives in the project's root, and a new provider brings an init",
  (engine) => {
    const [kept, working] = ["terraform.s.lock.hcl", "synth.out/s/.terraform.lock.hcl"];
    const stack = `const stack = new Stack(app, "s"); new random.Pet(stack, "pet", {});`;
    const imports = `import * as random from "./.gen/random/index.js"; import * as nil from "./.gen/null/index.js";`;
    const providers = { random: { source: "hashicorp/random" }, null: { source: "hashicorp/null" } };
    const project = new Project(engine, imports + stack, { "synth.json": JSON.stringify({ engine, providers }) });
    project.ok("get");
    project.ok("plan");
    const first = project.read(kept);
    assert.match(first, "hashicorp/random");

    // A version that does not exist shows that the engine is bound by this file, and not by one of its own.
    project.write({ [kept]: first.replace(/version += ".*"/, 'version = "0.0.99"') });
    project.remove("synth.out");
    assert.match(project.refuses("plan"), /0\.0\.99.*--upgrade/s);
    project.ok("plan", "--upgrade");
    assert.is(project.read(kept), first);

    project.write({ [working]: `${first}# from the plain engine\n` });
    project.ok("output");
    assert.match(project.read(kept), "# from the plain engine");
    assert.not(project.ok("output").initialised);

    project.edit(`${imports + stack} new nil.Resource(stack, "nothing", {});`);
    assert.ok(project.ok("plan").initialised);
    assert.match(project.read(kept), "hashicorp/null");
  },
  usually("tofu"),
);

engineTest(
  test,
  "stacks do not share the folder that TF_DATA_DIR names",
  (engine) => {
    const project = new Project(engine, TWO);
    project.env.TF_DATA_DIR = join(project.root, "data");
    project.ok("plan");
    assert.ok(project.has("data/a/terraform.tfstate") && project.has("data/b/terraform.tfstate"));
  },
  usually("tofu"),
);

engineTest(
  test,
  "wrong usage is refused before anything is written",
  (engine) => {
    const project = new Project(engine, TWO);
    const usage = (...args: string[]) => project.run(2, args).stderr;
    assert.match(usage("apply", "staging"), /no stack named staging\n.*its stacks are a, b/);
    assert.match(usage("plan", "--", "-out=plan"), /-out=plan names one file for several stacks\n.*\{stack\}/);
    assert.match(usage("apply", "--", "plan"), "plan names one file");
    assert.match(usage("apply", "-auto-approve"), "go after --");
    assert.match(usage("apply", "--migrate-state", "--ignore-old-state"), "contradict");
    project.edit(`${TWO} new Stack(app, "../c");`);
    assert.match(project.refuses("apply", ...YES), "invalid-name");
    assert.not(project.has("synth.out"));
  },
  ["terraform"],
);

test("without an engine, the command says how to get one", () => {
  const project = new Project("tofu", TWO);
  project.env.PATH = project.root;
  assert.match(project.refuses("plan"), /needs tofu.*install OpenTofu/s);
});

test.run();
