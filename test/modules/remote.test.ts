import { cpSync, existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addBindings } from "../support/bindings.js";
import { synth } from "../support/cli.js";
import { apply, engineTest } from "../support/engines.js";
import { tempDirectory, writeFiles } from "../support/files.js";
import {
  applied,
  diagnosticsOf,
  gitRepository,
  moduleProject,
  NO_ENGINE,
  program,
  read,
  run,
  startRegistry,
  typeCheck,
} from "./support.js";

const thing = (edition: string) => ({
  "thing/main.tf": `variable "name" {
  type     = string
  nullable = false
}
output "text" { value = "${edition} \${var.name}" }`,
});
const CALL_THING = 'new Output(stack, "result", { value: new Thing(stack, "thing", { name: "x" }).text });';

engineTest(test, "a subfolder in git, with required inputs, aliases, files and nested modules", (engine) => {
  const leaf = gitRepository(thing("leaf"));
  const { source, directory, commit } = gitRepository({
    "modules/app/main.tf": `terraform {
  required_providers {
    rnd = { source = "hashicorp/random", configuration_aliases = [rnd.east] }
  }
}
variable "size" {
  type = number
  validation {
    condition     = var.size > 2
    error_message = "Too small."
  }
}
resource "random_integer" "n" {
  provider = rnd.east
  min      = var.size
  max      = var.size
}
module "shared" { source = "../shared" }
module "leaf" {
  source = "${leaf.source}//thing"
  name   = "app"
}
output "size" { value = random_integer.n.result }
output "texts" { value = [module.leaf.text, module.shared.text, templatefile("\${path.module}/../../t.tpl", { n = 1 })] }`,
    "modules/shared/main.tf": `module "leaf" {
  source = "${leaf.source}//thing"
  name   = "shared"
}
output "text" { value = module.leaf.text }`,
    "t.tpl": "file ${n}",
  });
  symlinkSync(join(tempDirectory({ private: "private" }), "private"), join(directory, "outside"));
  commit({}, "v1");
  const body = `import * as random from "./.gen/random/index.js";
const east = new random.Provider(stack, "east", {}, { alias: "main" });
const call = new Remote(stack, "app", { size: 3 }, { providers: { east } });
new Output(stack, "result", { value: [call.size, call.texts[1], call.texts] });
// @ts-expect-error: east is required
export const never = () => new Remote(stack, "b", { size: 3 }, { providers: {} });`;
  const project = moduleProject(
    { engine, modules: { remote: { source: `${source}//modules/app?ref=v1` } } },
    { "main.ts": program(["Remote"], body) },
  );
  addBindings(project, ["random"]);
  run(project, ["get"]);
  assert.match(run(project, ["get"], NO_ENGINE).stderr, "remote: up to date");
  assert.match(read(project, ".gen/modules/remote/index.d.ts"), "texts: [string, string, ");
  assert.equal(readdirSync(join(project, ".gen/modules/remote/source")).sort(), ["modules", "t.tpl"]);
  assert.equal(readdirSync(join(project, ".gen/modules/remote/calls")), ["leaf"]);
  typeCheck(project);

  const why = run(project, ["why", "output.result", "module.app.module.shared.module.leaf.var.name"], NO_ENGINE);
  assert.match(why.stdout, ".gen/modules/remote/source/modules/shared/main.tf:5");
  assert.equal(applied(project), [3, "leaf shared", ["leaf app", "leaf shared", "file 1"]]);
});

engineTest(test, "a registry module stays at the version of its bindings until --upgrade", async (engine) => {
  const repository = gitRepository(thing("first"), "1.0.0");
  const { source, options, stop } = await startRegistry(repository.directory, "thing");
  const config = { engine, modules: { thing: { source, version: "~> 1.0" } } };
  const project = moduleProject(config, { "main.ts": program(["Thing"], CALL_THING) });
  assert.match(run(project, ["get"], options).stderr, `wrote ${source} 1.0.0, with 1 input and 1 output`);

  repository.commit(thing("second"), "1.1.0");
  repository.commit(thing("third"), "2.0.0");
  assert.is(applied(project, options), "first x");
  rmSync(join(project, ".gen/modules/thing/source"), { recursive: true });
  assert.equal(
    diagnosticsOf(project).map(({ code }) => code),
    ["module-not-installed"],
  );
  assert.match(run(project, ["get"], options).stderr, `wrote ${source} 1.0.0`);
  assert.match(run(project, ["get", "--upgrade"], options).stderr, `wrote ${source} 1.1.0`);
  assert.is(applied(project, options), "second x");

  config.modules.thing.version = "~> 3.0";
  writeFiles(project, { "synth.json": JSON.stringify(config) });
  assert.equal(
    diagnosticsOf(project).map(({ code, message }) => [code, message]),
    [
      [
        "stale-bindings",
        `.gen/modules/thing was written for ${source} ~> 1.0, and synth.json asks for ${source} ~> 3.0`,
      ],
    ],
  );
  const failed = synth(project, ["get"], options);
  assert.is(failed.status, 1);
  assert.match(failed.stderr, `error[engine]: ${engine} could not get ${source} ~> 3.0`);
  assert.match(read(project, ".gen/modules/thing/source/thing/main.tf"), "second");
  await stop();
});

engineTest(test, "a local module's remote call is followed, and a branch that has moved is noticed", (engine) => {
  const { source, commit } = gitRepository(thing("first"));
  const wrapper = (folder: string) => `variable "name" {}
module "inner" {
  source = "${source}//${folder}"
  name   = var.name
}
output "text" { value = module.inner.text }`;
  const project = moduleProject(
    { engine, modules: { thing: { source: "./wrapper" } } },
    { "wrapper/main.tf": wrapper("thing"), "main.ts": program(["Thing"], CALL_THING) },
  );
  run(project, ["get"]);
  assert.match(read(project, ".gen/modules/thing/index.d.ts"), "text: string");

  commit(thing("second"));
  const plan = synth(project, ["plan", "--strict"]);
  assert.is(plan.status, 1);
  assert.match(
    plan.stderr,
    `warning[stale-bindings]: ${engine} has installed module.thing.module.inner with other files`,
  );
  assert.match(plan.stderr, "main.ts:5");
  run(project, ["get", "--upgrade"]);
  assert.is(applied(project), "second x");

  writeFiles(project, { "wrapper/main.tf": wrapper("other") });
  assert.match(diagnosticsOf(project)[0]?.message ?? "", "or remote modules of ./wrapper have changed");
});

engineTest(
  test,
  "a published component's bindings work from its own folder",
  (engine) => {
    const { source } = gitRepository(thing("remote"), "v1");
    const component = moduleProject(
      { modules: { thing: { source: `${source}//thing?ref=v1` }, near: { source: "./thing" } } },
      {
        ...thing("local"),
        "package.json": '{ "name": "things", "main": "index.js" }',
        "index.js": `exports.Thing = require("./.gen/modules/thing/index.js").Thing;
exports.Near = require("./.gen/modules/near/index.js").Near;`,
      },
    );
    run(component, ["get"]);
    const body = `import things from "things";
const far = new things.Thing(stack, "far", { name: new Thing(stack, "own", { name: "x" }).text });
new Output(stack, "result", { value: new things.Near(stack, "near", { name: far.text }).text });`;
    // The user has another module under the same name.
    const project = moduleProject(
      { modules: { thing: { source: "./thing" } } },
      { ...thing("own"), "main.ts": program(["Thing"], body) },
    );
    const installed = join(project, "node_modules", "things");
    for (const name of ["package.json", "index.js", ".gen"]) {
      cpSync(join(component, name), join(installed, name), { recursive: true });
    }
    run(project, ["get"], NO_ENGINE);
    assert.match(diagnosticsOf(project)[0]?.help ?? "", "the package with these bindings must ship that folder");

    cpSync(join(component, "thing"), join(installed, "thing"), { recursive: true });
    run(project, ["--strict"], NO_ENGINE);
    assert.is(apply(engine, join(project, "synth.out", "dev")).result, "local remote own x");
  },
  ["terraform"],
);

engineTest(test, "a download that is no sound module is reported at its entry", (engine) => {
  const { source } = gitRepository({ ...thing("fine"), "broken/main.tf": "\noutput {" });
  const modules = { broken: { source: `${source}//broken` }, empty: { source }, gone: { source: `${source}-gone` } };
  const project = moduleProject({ engine, modules: { ...modules, thing: { source: `${source}//thing` } } });
  const { status, stderr } = synth(project, ["get"]);
  assert.is(status, 1);
  assert.match(stderr, `could not get ${source}//broken`);
  assert.match(stderr, "broken/main.tf line 2");
  assert.match(stderr, `${source} is no module: this folder holds no .tf or .tf.json file`);
  assert.match(stderr, `could not get ${source}-gone`);
  assert.match(stderr, "3 errors");
  assert.equal(readdirSync(join(project, ".gen", "modules")), ["thing"]);
  assert.not.ok(existsSync(join(project, ".terraform")));
});

test.run();
