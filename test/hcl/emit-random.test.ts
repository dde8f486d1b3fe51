import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { emitHcl } from "../../lib/emit/hcl/index.js";
import { parseExpression } from "../../lib/hcl/index.js";
import { stringLiteral } from "../../lib/model/expression.js";
import { emptyModule } from "../../lib/model/module.js";
import { printExpression } from "../../lib/model/print.js";
import { rewrite } from "../../lib/model/rewrite.js";
import { engineTest } from "../support/engines.js";
import { assertFormatted, exhaustive, folderOf, loadValid, outputsOf } from "./support.js";

const location = { file: "/main.ts", line: 1, column: 1 };

function withOutputs(values) {
  const outputs = values.map((value, index) => ({
    name: `o${index}`,
    value: { value, location },
    dependsOn: [],
    preconditions: [],
    location,
  }));
  return emitHcl({ ...emptyModule("typescript", "/"), outputs });
}

const awkward = fc.constantFrom(
  ...'$$%%{}~"\\\n\n\n\r\t  #aé\0\u0301\u00a0\u2028\ufeff\ufffd😀',
  "EOT",
  "${",
  "%{",
  "for",
);
const plainLines = fc.constantFrom(..."$%{}\n\n\n\t ab", "EOT\n", "${");
const text = fc.oneof(
  fc.string({ unit: awkward }),
  fc.string({ unit: plainLines, size: "+1" }).map((lines) => `${lines}\n`),
  fc.string({ unit: "grapheme" }),
  fc.string({ unit: "binary" }),
);

// What the engine's own Unicode tables make of a text, given to it in a way that has no escapes.
const encoded = (value) => `base64decode("${Buffer.from(value).toString("base64")}")`;

engineTest(test, "any text stays the same text, as a value, a key or a part of a template", (engine) => {
  const pairs = fc.sample(fc.tuple(text, text), { seed: 5, numRuns: exhaustive ? 1000 : 200 });
  const written = withOutputs(
    pairs.map(([a, b]) => {
      const one = { kind: "interpolation", value: stringLiteral("1") };
      const template = {
        kind: "template",
        parts: [{ kind: "text", text: a }, one, { kind: "text", text: b }, one, { kind: "text", text: "\n" }],
      };
      const entries = [stringLiteral(a), stringLiteral(`${b}_`), stringLiteral("the longest key")].map(
        (key, index) => ({
          key,
          value: index === 0 ? template : stringLiteral(b),
        }),
      );
      return { kind: "object", entries };
    }),
  );
  assert.ok(written.split("<<-EOT").length > 10);
  const directory = folderOf(written);
  assertFormatted(engine, directory);
  const expected = pairs.map(([a, b], index) => {
    const entries = `(${encoded(a)}) = ${encoded(`${a}1${b}1\n`)}, (${encoded(`${b}_`)}) = ${encoded(b)}`;
    return `output "o${index}" { value = { ${entries}, "the longest key" = ${encoded(b)} } }\n`;
  });
  assert.equal(outputsOf(engine, directory), outputsOf(engine, folderOf(expected.join(""))));
});

const { expression } = fc.letrec((tie) => {
  const node = (kind, fields) => fc.record({ kind: fc.constant(kind), ...fields });
  const inner = tie("expression");
  const list = (item, minLength = 0) => fc.array(item, { minLength, maxLength: 3 });
  const maybe = (item) => fc.option(item, { nil: undefined, freq: 2 });
  const name = fc.constantFrom("a", "größe", "变量", "क्षि", "a_name_that_is_long_enough_to_make_a_line_break");
  const steps = list(fc.oneof(node("attribute", { name }), node("index", { key: inner }), node("splat", {})), 1);
  const loop = { valueName: name, collection: inner };
  const part = fc.oneof(
    node("text", { text }),
    node("interpolation", { value: inner }),
    node("if", { condition: inner, whenTrue: fc.constant([]), whenFalse: list(node("text", { text })) }),
    node("for", { ...loop, body: list(node("text", { text })) }),
  );
  return {
    expression: fc.oneof(
      { maxDepth: 4, depthSize: "medium" },
      fc.oneof(node("string", { value: text }), node("number", { text: fc.constantFrom("1", "-2.5") })),
      node("reference", { root: name, steps: fc.oneof(fc.constant([]), steps) }),
      node("access", { base: inner, steps }),
      node("template", { parts: list(part).map((parts) => [{ kind: "text", text: "a" }, ...parts]) }),
      node("tuple", { items: list(inner) }),
      node("object", { entries: list(fc.record({ key: fc.oneof(name.map(stringLiteral), inner), value: inner })) }),
      node("call", { name: fc.constantFrom("f", "provider::a::f"), args: list(inner, 1), expandFinal: fc.boolean() }),
      node("unary", { operator: fc.constantFrom("!", "-"), operand: inner }),
      node("binary", { operator: fc.constantFrom("||", "&&", "==", "<", "-", "%"), left: inner, right: inner }),
      node("conditional", { condition: inner, whenTrue: inner, whenFalse: inner }),
      node("for", { ...loop, value: inner, condition: maybe(inner) }),
      node("for", { ...loop, key: inner, value: inner, group: fc.boolean(), condition: maybe(inner) }),
      node("parentheses", { inner }),
    ),
  };
});

/** An expression without the parentheses that only keep its shape, in the one-line form that JSON holds. */
function shapeOf(value) {
  const bare = rewrite(value, (node) => (node.kind === "parentheses" ? node.inner : node));
  return printExpression(bare);
}

engineTest(test, "any expression is written as fmt would, and keeps its shape", (engine) => {
  const values = fc.sample(fc.noBias(expression), { seed: 7, numRuns: exhaustive ? 5000 : 300 });
  const written = withOutputs(values);
  assertFormatted(engine, folderOf(written));
  for (const [index, { value }] of loadValid(written).outputs.entries()) {
    assert.is(shapeOf(value.value), shapeOf(parseExpression(printExpression(values[index])).expression));
  }
});

test.run();
