import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildGraph, shortestPath } from "../../lib/graph/index.js";
import { type EngineName, engineTest, runEngine, tryEngine } from "../support/engines.js";
import { tempDirectory } from "../support/files.js";
import { cycleDiagnostics, load } from "./support.js";

const verdictOf = (files: Record<string, string>, engine: EngineName = "terraform") =>
  cycleDiagnostics(load(files, engine), engine).map(({ severity, code }) => `${severity} ${code}`);

const OUTPUT = { "m/main.tf": 'variable "in" { default = 1 }\noutput "o" { value = 1 }' };

/** What the recorded cases leave out, with the engines that call it a cycle. */
const CASES: Record<string, { cyclic: EngineName[]; only?: EngineName[]; files: Record<string, string> }> = {
  "an output that does not exist": {
    cyclic: ["terraform"],
    files: { ...OUTPUT, "main.tf": 'module "m" {\n source = "./m"\n in = try(module.m.nope, 1)\n}' },
  },
  "the key of a provider that has for_each": {
    cyclic: ["tofu"],
    only: ["tofu"],
    files: {
      "main.tf": `provider "tls" {\n alias = "p"\n for_each = local.keys\n}\nlocals { keys = { a = 1 } }
resource "tls_private_key" "k" {\n provider = tls.p[local.key]\n algorithm = "RSA"\n}\nlocals { key = tls_private_key.k.id }`,
    },
  },
  "a module's enabled": {
    cyclic: ["tofu"],
    only: ["tofu"],
    files: {
      ...OUTPUT,
      "main.tf": 'module "m" {\n source = "./m"\n lifecycle { enabled = local.on }\n}\nlocals { on = module.m.o == 1 }',
    },
  },
  "a resource's enabled": {
    cyclic: ["tofu"],
    only: ["tofu"],
    files: {
      "main.tf":
        'resource "terraform_data" "a" {\n lifecycle { enabled = local.on }\n}\nlocals { on = terraform_data.a == null }',
    },
  },
  "a provider under another name in a module": {
    cyclic: ["terraform", "tofu"],
    files: {
      "main.tf": 'provider "tls" {\n proxy { url = module.m.o }\n}\nmodule "m" { source = "./m" }',
      "m/main.tf": `terraform {\n required_providers {\n keys = { source = "hashicorp/tls" }\n }\n}
resource "tls_private_key" "k" {\n provider = keys\n algorithm = "RSA"\n}\noutput "o" { value = tls_private_key.k.id }`,
    },
  },
  "an override that replaces the reference": {
    cyclic: [],
    files: {
      "main.tf": 'resource "terraform_data" "a" { input = local.a }\nlocals { a = terraform_data.a.id }',
      "override.tf": 'resource "terraform_data" "a" { input = 1 }',
    },
  },
};

for (const [name, { cyclic, only, files }] of Object.entries(CASES)) {
  const body = (engine: EngineName) => {
    const directory = tempDirectory(files);
    runEngine(engine, directory, "init");
    const { status, stderr } = tryEngine(engine, directory, "validate");
    assert.ok(cyclic.includes(engine) ? stderr.includes("Cycle: ") : status === 0, stderr);
    assert.equal(verdictOf(files, engine), cyclic.includes(engine) ? ["error cycle"] : []);
  };
  engineTest(test, name, body, only);
}

test("a module that is not installed makes only the cycles that are certain", () => {
  const files = (call: string, body: string) => ({
    "main.tf": `module "m" {\n source = "example/absent/aws"\n ${call}\n}\nresource "terraform_data" "a" { ${body} }`,
  });
  assert.equal(verdictOf(files("in = terraform_data.a.id", "input = module.m.out")), []);
  assert.equal(verdictOf(files("in = terraform_data.a.id", "depends_on = [module.m]")), ["error cycle"]);
  assert.equal(verdictOf(files("depends_on = [terraform_data.a]", "input = module.m.out")), ["error cycle"]);
});

test("a self reference is an error, a warning or nothing, by the instances that there are", () => {
  const counted = (count: string, body: string) =>
    verdictOf({ "main.tf": `variable "n" {}\nresource "terraform_data" "a" {\n count = ${count}\n ${body}\n}` });
  const reads = "input = terraform_data.a[0].id";
  assert.equal(
    [counted("1", reads), counted("var.n", reads), counted("0", reads)],
    [["error self-reference"], ["warning self-reference"], []],
  );
  const waits = "depends_on = [terraform_data.a]";
  assert.equal(
    [counted("2", waits), counted("var.n", waits), counted("var.n ? 1 : 0", waits)],
    [["error self-reference"], ["warning self-reference"], []],
  );
});

test("a report does not depend on the order of declarations", () => {
  const locals = ["a = local.b", "b = [local.c, local.d]", "c = local.a", "d = local.a"];
  const causes = (list: string[]) =>
    cycleDiagnostics(load({ "main.tf": `locals {\n${list.join("\n")}\n}` }))[0].cycle?.map(({ cause }) => cause);
  assert.equal(causes(locals), [
    "local.a reads local.b",
    "local.b reads local.c",
    "local.c reads local.a, which closes the loop",
  ]);
  assert.equal(causes(locals.toReversed()), causes(locals));
});

test("a chain is the shortest, and runs one way only", () => {
  const graph = buildGraph(
    load({ "main.tf": "locals {\n a = [local.b, local.c]\n b = local.c\n c = 1\n}" }),
    "terraform",
  );
  assert.equal(
    shortestPath(graph, "local.a", "local.c")?.map(({ cause }) => cause),
    ["local.a reads local.c"],
  );
  assert.is(shortestPath(graph, "local.c", "local.a"), undefined);
  assert.is(shortestPath(graph, "local.a", "local.a"), undefined);
});

test.run();
