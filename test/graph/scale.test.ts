import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildGraph, shortestPath } from "../../lib/graph/index.js";
import { cycleDiagnostics, cyclesOf, load } from "./support.js";

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");
const resource = (name: string, body: string) => `resource "terraform_data" "${name}" { ${body} }`;

test("a chain of 100,000 nodes overflows no stack, open or closed", () => {
  const chain = lines(99_999, (index) => `l${index} = local.l${index + 1}`);
  const open = load({ "main.tf": `locals {\n${chain}\nl99999 = 1\n}` });
  assert.equal(cycleDiagnostics(open), []);
  assert.is(shortestPath(buildGraph(open, "terraform"), "local.l0", "local.l99999")?.length, 99_999);

  const [report, ...others] = cycleDiagnostics(load({ "main.tf": `locals {\n${chain}\nl99999 = local.l0\n}` }));
  assert.is(report.message, "local.l0, local.l1, local.l2 and 99,997 more wait for each other");
  assert.is(report.cycle?.length, 100_000);
  assert.equal(others, []);
});

test("a thousand separate cycles get a report each, with a fix", () => {
  const pair = (index: number) =>
    `${resource(`a${index}`, `input = terraform_data.b${index}`)}\n${resource(`b${index}`, `depends_on = [terraform_data.a${index}]`)}`;
  const reports = cycleDiagnostics(load({ "main.tf": lines(1000, pair) }));
  assert.is(reports.length, 1000);
  assert.is(reports[0].help, "in step 2, remove terraform_data.a0 from depends_on; that removes this cycle");
});

test("the one short loop is found in a cycle of 10,000 resources", () => {
  const reads = (index: number) => [(index + 1) % 10_000, (index + 2) % 10_000, ...(index === 9004 ? [9000] : [])];
  const main = lines(10_000, (index) =>
    resource(`r${index}`, `depends_on = [${reads(index).map((to) => `terraform_data.r${to}`)}]`),
  );
  const root = load({ "main.tf": main });
  assert.is(cyclesOf(buildGraph(root, "terraform"))[0].length, 10_000);
  const [report] = cycleDiagnostics(root);
  assert.is(report.message, "terraform_data.r9000, terraform_data.r9002 and terraform_data.r9004 wait for each other");
});

test("modules that double at each level are refused before they are expanded", () => {
  const calls = (folder: string) => lines(2, (index) => `module "m${index}" { source = "${folder}" }`);
  const levels = Array.from({ length: 40 }, (_, level) => [
    `m${level}/main.tf`,
    level < 39 ? calls(`../m${level + 1}`) : "",
  ]);
  const root = load({ "main.tf": calls("./m0"), ...Object.fromEntries(levels) });
  assert.throws(
    () => buildGraph(root, "terraform"),
    ({ diagnostics: [{ code, message, location }] }) =>
      code === "limit" && message.includes("more than 2,000,000 nodes") && location.line === 1,
  );
});

test("so is a graph of too many edges", () => {
  const root = load({
    "main.tf": lines(1100, (index) => `module "m${index}" { source = "./m" }`),
    "m/main.tf": `locals {\na = 1\nb = [${lines(10_000, () => "local.a,")}]\n}`,
  });
  assert.throws(() => buildGraph(root, "terraform"), /more than 10,000,000 edges/);
});

test.run();
