import { test } from "uvu";
import * as assert from "uvu/assert";
import { apply, engineTest, runEngine, tryEngine } from "../support/engines.js";
import { tempDirectory, writeFiles } from "../support/files.js";
import { generateConfiguration, toHcl } from "../support/random-configuration/index.js";
import { applyFix } from "./apply-fix.js";
import { analyze, cycleDiagnostics, load } from "./support.js";

/** `free` does not need the input, and `bound` does. */
const MODULE = `
variable "in" {}
resource "terraform_data" "free" { input = "free" }
resource "terraform_data" "bound" { input = var.in }
output "constant" { value = 1 }
output "free" { value = terraform_data.free.output }
output "bound" { value = terraform_data.bound.output }
`;

/** A resource that feeds the module, and reads or depends on it as `body` says. */
function feeding(repetition: string, body: string): Record<string, string> {
  const main = `module "m" {\n source = "./m"\n ${repetition}\n in = terraform_data.a\n}\nresource "terraform_data" "a" {\n ${body}\n}`;
  return { "main.tf": main, "m/main.tf": MODULE };
}

const SOLVED = "; the configuration then has no cycle";

const CASES: Record<string, { files: Record<string, string>; help: string[] }> = {
  "a literal key": {
    files: feeding('for_each = toset(["k"])', 'for_each = toset(["k"])\n input = module.m[each.key].free'),
    help: ['in step 2, read the output with a literal key, as in module.m["k"].free'],
  },
  "a table by key": {
    files: feeding("for_each = { x = 1, y = 2 }", 'for_each = toset(["x", "y"])\n input = module.m[each.key].free'),
    help: [
      'in step 2, read the output from a table with literal keys, as in { "x" = module.m["x"].free, "y" = module.m["y"].free }[each.key]',
    ],
  },
  "a table by index": {
    files: feeding("count = 2", "count = 2\n input = module.m[count.index].free"),
    help: [
      "in step 2, read the output from a table with literal keys, as in [module.m[0].free, module.m[1].free][count.index]",
    ],
  },
  "a list for a splat": {
    files: feeding("count = 1", "input = module.m[*].free"),
    help: ["in step 2, read the output from a table with literal keys, as in [module.m[0].free]"],
  },
  "a name for brackets": {
    files: feeding("", 'input = module.m["free"]'),
    help: ["in step 2, read the output by its name, as in module.m.free"],
  },
  "one output or nothing in depends_on": {
    files: feeding("count = 2", "depends_on = [module.m]"),
    help: [
      "in step 2, name one output in depends_on in place of the whole module, as in module.m.free",
      "in step 2, remove module.m from depends_on",
    ],
  },
  "a split local": {
    files: {
      "main.tf": `locals { site = { name = "a", id = terraform_data.a.id } }
resource "terraform_data" "a" { input = local.site.name }`,
    },
    help: ["in step 2, move local.site.name into a local of its own, and read that instead"],
  },
};

for (const [name, { files, help }] of Object.entries(CASES)) {
  const expected = help.map((advice) => advice + SOLVED);
  test(`offers ${name}`, () => assert.equal(helpFor(files), expected));

  engineTest(test, `${name} turns a cycle into a configuration that applies`, (engine) => {
    const directory = tempDirectory(files);
    const { graph, diagnostics } = analyze(directory, engine);
    runEngine(engine, directory, "get");
    assert.match(tryEngine(engine, directory, "validate").stderr, "Cycle: ");
    for (const advice of expected) {
      writeFiles(directory, applyFix(files, directory, graph, diagnostics[0], advice));
      apply(engine, directory);
    }
  });
}

function helpFor(files: Record<string, string>): string[] {
  return cycleDiagnostics(load(files)).flatMap(({ help }) => help?.split("\n") ?? []);
}

test("offers no edit that would leave the loop in place", () => {
  assert.equal(helpFor(feeding("count = 2", "count = 2\n input = module.m[count.index].bound")), []);
  assert.equal(helpFor(feeding("", "input = module.m\n depends_on = [module.m]")), []);
  const needsItself = `locals { site = { name = "a", id = terraform_data.a.id } }
resource "terraform_data" "a" { input = local.site.id }`;
  assert.equal(helpFor({ "main.tf": needsItself }), []);
});

test("says so when another loop would remain", () => {
  const main = `resource "terraform_data" "a" { depends_on = [terraform_data.b] }
resource "terraform_data" "b" { input = [terraform_data.a, terraform_data.c] }
resource "terraform_data" "c" { input = terraform_data.b }`;
  assert.equal(helpFor({ "main.tf": main }), [
    "in step 1, remove terraform_data.b from depends_on; that removes this loop, but another remains",
  ]);
});

test("narrows two steps together where one is not enough", () => {
  const call = (name: string, other: string) =>
    `module "${name}" {\n source = "./m"\n count = 1\n in = module.${other}[count.index].free\n more = module.${other}[0].bound\n}\n`;
  const [first] = helpFor({ "main.tf": call("a", "b") + call("b", "a"), "m/main.tf": `${MODULE}variable "more" {}` });
  assert.is(first, `in steps 1 and 3, read each output with a literal key, as in module.b[0].free${SOLVED}`);
});

test("shows a placeholder where the keys are not written out", () => {
  const files = feeding("for_each = toset(var.keys)", "input = module.m[var.keys[0]].free");
  files["main.tf"] += '\nvariable "keys" {}';
  assert.equal(helpFor(files), [
    `in step 2, read the output with a literal key, as in module.m["KEY"].free, or from a table of such reads${SOLVED}`,
  ]);
});

test("on random configurations, each fix leaves just what it says", () => {
  const kinds = new Set<string>();
  let tried = 0;
  for (let seed = 0; seed < 600; seed++) {
    const files = toHcl(generateConfiguration(seed));
    const root = load(files);
    const [report, ...others] = cycleDiagnostics(root);
    if (!report?.help || others.length > 0) continue;
    const { graph } = analyze(root.directory);
    for (const help of report.help.split("\n")) {
      const fixed = applyFix(files, root.directory, graph, report, help);
      if (!fixed) continue;
      const left = cycleDiagnostics(load(fixed));
      assert.is(left.length === 0, help.endsWith(SOLVED), `seed ${seed}: ${help}`);
      kinds.add(help.split(" ")[3]);
      tried++;
    }
  }
  assert.equal([...kinds].sort(), ["move", "name", "read", "remove"]);
  assert.ok(tried > 40, `${tried} were tried`);
});

test.run();
