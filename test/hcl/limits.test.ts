import { truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { emitHcl } from "../../lib/emit/hcl/index.js";
import { loadConfiguration } from "../../lib/hcl/index.js";
import { LIMITS } from "../../lib/model/limits.js";
import { folderOf, load, loadValid } from "./support.js";

const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const local = (text) => `locals {\n  a = ${text}\n}\n`;
const nest = (open, middle, close, depth) => open.repeat(depth) + middle + close.repeat(depth);

const NESTINGS = {
  parentheses: (depth) => local(nest("(", "1", ")", depth)),
  tuples: (depth) => local(nest("[", "1", "]", depth)),
  objects: (depth) => local(nest("{a=", "1", "}", depth)),
  calls: (depth) => local(nest("f(", "1", ")", depth)),
  indexes: (depth) => local(nest("x[", "1", "]", depth)),
  negations: (depth) => local(nest("!", "true", "", depth)),
  sums: (depth) => local(nest("1+", "1", "", depth)),
  conditionals: (depth) => local(nest("x?1:", "1", "", depth)),
  templates: (depth) => local(nest('"a${', "1", '}"', depth)),
  directives: (depth) => local(`"${nest("%{if x}", "", "%{endif}", depth)}"`),
  "legacy splats": (depth) => local(nest("", "x", ".*.a[0]", depth / 2)),
  blocks: (depth) => `resource "a_b" "r" {\n${nest("b {\n", "", "}\n", depth)}}`,
  "JSON arrays": (depth) => ({ "main.tf.json": `{"locals":{"a":${nest("[", "1", "]", depth)}}}` }),
};

for (const [name, make] of Object.entries(NESTINGS)) {
  test(`${name} are read and written up to the limit, and reported beyond it`, () => {
    assert.ok(emitHcl(loadValid(make(LIMITS.nesting - 10))).length > LIMITS.nesting);
    assert.equal(codes(load(make(100_000))), ["limit"]);
  });
}

test("width has no limit", () => {
  const count = 100_000;
  const chain = Array.from({ length: count }, (_, index) => `  l${index} = local.l${index + 1}\n`).join("");
  const module = loadValid(`locals {\n${chain}  l${count} = [${"1,".repeat(count)}]\n}\n`);
  assert.is(module.locals.length, count + 1);
  assert.is(module.locals[count].location.line, count + 2);
  assert.ok(emitHcl(module).split("\n").length > 2 * count);
});

test("a file that is too large is not read", () => {
  const directory = folderOf("");
  truncateSync(join(directory, "main.tf"), LIMITS.fileBytes + 1);
  assert.equal(codes(loadConfiguration(directory, { engine: "terraform" })), ["limit"]);
});

/** Each module calls the next twice, so reading a folder once per call would never end. */
function doublingChain(length, rootCalls = [1]) {
  const call = (name, target) => `module "${name}" { source = "../m${target}" }\n`;
  const files = { "m0/main.tf": rootCalls.map((target) => call(`to${target}`, target)).join("") };
  for (let at = 1; at <= length; at++)
    files[`m${at}/main.tf`] = at < length ? call("a", at + 1) + call("b", at + 1) : "";
  return loadConfiguration(join(folderOf(files), "m0"), { engine: "terraform" });
}

test("module calls are followed up to the limit, also through a module that was read before", () => {
  assert.equal(codes(doublingChain(LIMITS.moduleDepth)), []);
  assert.equal(codes(doublingChain(LIMITS.moduleDepth + 1)), ["limit", "limit"]);
  assert.equal(codes(doublingChain(LIMITS.moduleDepth + 1, [50, 1])), ["limit", "limit"]);
});

test.run();
