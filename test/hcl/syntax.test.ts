import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { diskFiles, parseExpression } from "../../lib/hcl/index.js";
import { toLocation } from "../../lib/model/location.js";
import { engineTest, tryEngine } from "../support/engines.js";
import { folderOf, load, summarize } from "./support.js";

const local = (text) => `locals {\n  a = ${text}\n}\n`;

const NATIVE = [
  [local("1 +"), "2:10", "expected an expression, found the end of the line"],
  [local("[1 2]"), "2:10", "expected `,` or `]`, found `2`"],
  [local("f(1"), "3:1", "expected `,` or `)`, found `}`"],
  [local("x ? 1"), "2:12", "expected `:` and the result for a false condition, found the end of the line"],
  [local('"open'), "2:12", 'expected `"` to end the string, found the end of the line'],
  [local("'a'"), "2:7", "expected an expression, found `'`"],
  [local("“a”"), "2:7", "expected an expression, found `“`"],
  [local("${x}"), "2:7", "expected an expression, found `$`"],
  [local("\u00a01"), "2:7", "expected an expression, found the character U+00A0"],
  [local('"C:\\dir"'), "2:11", "after the backslash, found `dir`"],
  [local('"${a:-b}"'), "2:11", "expected `}`, found `:`"],
  [local('"%{ if a }"'), "2:17", "expected %{ endif }, found the end of the template"],
  [local("<<EOT\ntext"), "5:1", "expected a line with only EOT on it"],
  [local("{ a = 1 b = 2 }"), "2:15", "expected `,`, a new line or `}`, found `b`"],
  [local("{ for v in x : v }"), "2:24", "expected `=>` and a value"],
  [local("x.0.1"), "2:9", "expected one index after `.`, found two in a row"],
  [local("1e2147483648"), "2:7", "expected a number with a smaller exponent"],
  [local("1;"), "2:8", "expected a new line after the argument a, found `;`"],
  ["locals { a = 1, b = 2 }\n", "1:15", "expected `}`, since a block on one line holds only one argument"],
  ["locals\n{\n}\n", "1:7", "expected `=`, `{` or a label, found the end of the line"],
  ["locals {\r\n\ta = 1\r\n", "3:1", "expected `}`, found the end of the text"],
  ["locals {\r  a = 1\r}\r", "1:9", "found a carriage return without a line feed"],
  ["\ufefflocals ?", "1:8", "found `?`"],
  ["/* open\n", "1:1", "expected `*/`"],
  [Buffer.from(local('"\xe9"'), "latin1"), "2:8", "found bytes that are not UTF-8"],
  [Buffer.from(`\ufeff${local("1")}`, "utf16le"), "1:1", "expected UTF-8 text, found UTF-16"],
];

const JSON_FILES = [
  ['{\n  "locals": {"a": 1,}\n}', "2:21", "expected a property's name in double quotes, found `}`"],
  ["// note\n{}", "1:1", "expected a JSON value, found `/`"],
  ['{"locals": {"a": "\\n\\u00e9${1 +}"}}', "1:32", "expected an expression, found `}`"],
  ["{} {}", "1:4", "expected the end of the file, found `{`"],
];

for (const [name, cases] of Object.entries({ "main.tf": NATIVE, "main.tf.json": JSON_FILES })) {
  for (const [content, position, message] of cases) {
    test(`${name} ${position}: ${message}`, () => {
      const { directory, diagnostics } = load({ [name]: content });
      assert.is(diagnostics.length, 1);
      const [found] = summarize(diagnostics);
      assert.ok(found.startsWith(`${position} syntax: `) && found.includes(message), found);
      assert.is(diagnostics[0].location.file, join(directory, name));
    });
  }
}

engineTest(test, "the engine refuses each of these files", (engine) => {
  const files = Object.fromEntries([
    ...NATIVE.map(([content], index) => [`n${index}.tf`, content]),
    ...JSON_FILES.map(([content], index) => [`j${index}.tf.json`, content]),
  ]);
  // The engine parses a JSON string only when it evaluates it, which the other faults would prevent.
  const { "j2.tf.json": late, ...early } = files;
  for (const group of [early, { "j2.tf.json": late }]) {
    const { diagnostics } = JSON.parse(tryEngine(engine, folderOf(group), "validate", "-json").stdout);
    assert.equal([...new Set(diagnostics.map(({ range }) => range.filename))].sort(), Object.keys(group).sort());
  }
});

test("an unclosed bracket shows where it was opened", () => {
  const [{ notes }] = load("locals {\n  a = [\n    1,\n").diagnostics;
  assert.equal([notes[0].location.line, notes[0].location.column], [2, 7]);
});

test("each file gets its own error, the other files are read, and the module is marked incomplete", () => {
  const { module, diagnostics } = load({
    "a.tf": "?",
    "b.tf": 'variable "v" {}',
    "c.tf": "?",
    "override.tf": local(1),
  });
  assert.equal([diagnostics.length, module.variables.length, module.incomplete], [2, 1, true]);
});

test("an expression's places count from the place given", () => {
  const start = { file: "/main.ts", line: 7, column: 20 };
  const [first, second] = parseExpression("[var.a,\n  var.b]", start).expression.items;
  assert.equal(toLocation(first.location), { ...start, column: 21 });
  assert.equal(toLocation(second.location), { ...start, line: 8, column: 3 });
  assert.equal(summarize(parseExpression("1 1", start).diagnostics), [
    "7:22 syntax: expected an operator or the end of the expression, found `1`",
  ]);
});

test("template files are read from the disk, with their own places", () => {
  const directory = folderOf({ "good.tpl": "Hello,\n${name}!", "bad.tpl": "\n\n%{ nope }" });
  const files = diskFiles();
  const [, { value }] = files.template(join(directory, "good.tpl")).expression.parts;
  assert.equal([value.root, value.location.line, value.location.column], ["name", 2, 3]);
  assert.match(summarize(files.template(join(directory, "bad.tpl")).diagnostics)[0], /^3:4 syntax/);
  assert.is(files.template(join(directory, "absent")), undefined);
  assert.equal([files.exists(directory), files.exists(join(directory, "good.tpl", "x\0"))], [true, false]);
});

test.run();
