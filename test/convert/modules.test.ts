import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { gitRepository, startRegistry } from "../modules/support.js";
import { synth } from "../support/cli.js";
import { engineEnv, engineTest } from "../support/engines.js";
import { repositoryRoot, tempDirectory } from "../support/files.js";
import { roundTrip } from "./support.js";

const NAMER = {
  "namer/main.tf": `terraform {
  required_providers {
    random = { source = "hashicorp/random", configuration_aliases = [random.east] }
  }
}
variable "prefix" { type = string }
variable "sizes" {
  type    = list(object({ words = number, separator = optional(string, "-") }))
  default = []
}
resource "random_pet" "name" {
  provider  = random.east
  count     = length(var.sizes)
  prefix    = module.upper.text
  length    = var.sizes[count.index].words
  separator = var.sizes[count.index].separator
}
module "upper" {
  source = "../upper"
  text   = var.prefix
}
output "names" { value = random_pet.name[*].id }
output "count" { value = length(var.sizes) }`,
  "upper/main.tf": 'variable "text" { type = string }\noutput "text" { value = upper(var.text) }',
};

engineTest(test, "remote modules become bindings, in the stack and in a local module", (engine) => {
  const { source } = gitRepository(NAMER, "v1");
  const original = tempDirectory({
    "main.tf": `provider "random" { alias = "mine" }
module "namer" {
  source    = "${source}//namer?ref=v1"
  providers = { random.east = random.mine }
  prefix    = 7
  sizes     = [{ words = "1" }, { words = 2, separator = "_" }]
}
module "loud" {
  source   = "${source}//upper?ref=v1"
  for_each = toset(["a", "b"])
  text     = module.namer.count
}
module "near" {
  source = "./near"
  text   = module.namer.names[0]
}
resource "terraform_data" "all" {
  input      = [module.near.text, [for each in module.loud : each.text]]
  depends_on = [module.namer.names]
}`,
    "near/main.tf": `variable "text" {}
module "far" {
  source = "${source}//upper?ref=v1"
  text   = var.text
}
output "text" { value = module.far.text }`,
  });
  const { code, summary, read } = roundTrip(engine, original);
  assert.match(code, 'import { Namer } from "./.gen/modules/namer/index.js"');
  assert.match(code, 'import { Upper } from "../.gen/modules/upper/index.js"');
  assert.match(summary, "0 with hcl");
  assert.equal(Object.keys(JSON.parse(read("synth.json")).modules), ["namer", "upper"]);
});

engineTest(
  test,
  "a registry module keeps the version that is installed, and need not be installed",
  async (engine) => {
    const repository = gitRepository(NAMER, "1.0.0");
    const { source, options, stop } = await startRegistry(repository.directory, "upper");
    const call = `module "x" {\n  source = "${source}"\n  version = "~> 1.0"\n  text = "a"\n}`;
    const [installed, fresh] = [tempDirectory({ "main.tf": call }), tempDirectory({ "main.tf": call })];
    assert.is(spawnSync(engine, ["get"], { cwd: installed, env: { ...engineEnv, ...options.env } }).status, 0);
    repository.commit({ "upper/more.tf": 'resource "terraform_data" "more" {}' }, "1.1.0");
    for (const [folder, version] of [
      [installed, "1.0.0"],
      [fresh, "1.1.0"],
    ]) {
      const { stderr } = synth(tempDirectory(), ["convert", folder, "--out", "."], options);
      assert.match(stderr, `wrote ${source} ${version}`);
      assert.match(stderr, "has the original's addresses and dependencies");
    }
    await stop();
  },
  ["terraform"],
);

engineTest(
  test,
  "old-style aliases, imports, moves, connections and checks keep their wiring",
  (engine) => {
    const source = tempDirectory();
    cpSync(join(repositoryRoot, "test", "fixtures", "convert", "wiring"), source, { recursive: true });
    const { code } = roundTrip(engine, source);
    assert.match(code, '"tls.east": tls.Provider');
  },
  ["terraform"],
);

test.run();
