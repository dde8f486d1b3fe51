import fc from "fast-check";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { at, defineModule, fn, Local, TerraformData, t, tpl, Variable } from "../../lib/index.js";
import { engineTest } from "../support/engines.js";
import { evaluate } from "./support.js";

const test = suite("text");

const AWKWARD = [
  ...[
    "${",
    "%{",
    "$",
    "%",
    "$$",
    "%%",
    "$${",
    "%%{",
    "{",
    "}",
    "~",
    '"',
    "'",
    "\\",
    "\\n",
    "\\u0041",
    "//",
    "__proto__",
  ],
  ...[
    "\r",
    "\n",
    "\r\n",
    "\t",
    "\0",
    "\b",
    "\f",
    "\ufeff",
    "\u2028",
    " ",
    "a",
    "0",
    "é",
    "😀",
    "${a}",
    "%{ if a }",
    "<<EOT",
  ],
];
const piece = fc.oneof(
  { arbitrary: fc.constantFrom(...AWKWARD), weight: 9 },
  { arbitrary: fc.string({ unit: "binary", maxLength: 2 }), weight: 1 },
);
const generated = fc
  .sample(fc.array(piece, { maxLength: 6 }), { seed: 20261225, numRuns: 400 })
  .map((pieces) => pieces.join(""));
// The engines keep all text in Unicode's composed form.
const TEXTS = [...new Set(["", ...AWKWARD, ...generated].map((text) => text.normalize("NFC")))];

const byText = () => Object.fromEntries(TEXTS.map((text, index) => [text, index]));
const Echo = defineModule("echo", { inputs: { value: t.any }, build: (_scope, { value }) => ({ value }) });

function positions(stack) {
  const bar = new Variable(stack, "bar", { type: t.string, default: "|" });
  const keys = new Local(stack, "keys", byText());
  const around = TEXTS.map((text) => `${text}|${text}|${text}`);
  const fallbacks = t.object(Object.fromEntries(TEXTS.map((text, index) => [`a${index}`, t.optional(t.string, text)])));
  const filled = new Variable(stack, "filled", { type: fallbacks, default: {} });
  return {
    value: [new TerraformData(stack, "value", { input: TEXTS }).output, TEXTS],
    key: [new TerraformData(stack, "key", { input: byText() }).output, byText()],
    input: [new Echo(stack, "echo", { value: [TEXTS, byText()] }).value, [TEXTS, byText()]],
    argument: [fn.concat(TEXTS, []), TEXTS],
    key_in_argument: [fn.merge(byText(), {}), byText()],
    index: [TEXTS.map((text) => at(keys, text)), TEXTS.map((_, index) => index)],
    template: [TEXTS.map((text) => tpl`${text}${bar}${text}${bar}${text}`), around],
    template_in_argument: [TEXTS.map((text) => fn.tostring(tpl`${text}${bar}${text}${bar}${text}`)), around],
    default: [new Variable(stack, "texts", { type: t.list(t.string), default: TEXTS }), TEXTS],
    key_in_default: [new Variable(stack, "by_text", { type: t.map(t.number), default: byText() }), byText()],
    attribute_default: [TEXTS.map((_, index) => at(filled, `a${index}`)), TEXTS],
  };
}

/** Entries in a fixed order, so that a key named `__proto__` is compared like any other. */
function comparable(value) {
  if (Array.isArray(value)) return value.map(comparable);
  return typeof value === "object" ? Object.entries(value).sort(([, a], [, b]) => a - b) : value;
}

for (const format of ["json", "hcl"]) {
  engineTest(
    test,
    `${TEXTS.length} arbitrary texts come back unchanged from every position, as ${format}`,
    (engine) => {
      let all = [];
      const declare = (stack) => {
        all = Object.entries(positions(stack));
        return Object.fromEntries(all.map(([name, [expression]]) => [name, expression]));
      };
      const values = evaluate(engine, declare, { format });
      for (const [name, [, expected]] of all) assert.equal(comparable(values[name]), comparable(expected), name);
    },
  );
}

test.run();
