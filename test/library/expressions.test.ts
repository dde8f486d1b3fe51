import { suite } from "uvu";
import * as assert from "uvu/assert";
import {
  at,
  bind,
  cast,
  cond,
  defineModule,
  fn,
  forList,
  forMap,
  forward,
  hcl,
  Local,
  op,
  path,
  ref,
  splat,
  spread,
  TerraformData,
  t,
  terraform,
  tpl,
  Variable,
} from "../../lib/index.js";
import { engineTest } from "../support/engines.js";
import { evaluate } from "./support.js";

const test = suite("expressions");

const Echo = defineModule("echo", {
  inputs: { text: t.string },
  build: (_scope, { text }) => ({ text, nested: { deep: [text] }, node: "hidden" }),
});

/** Each case is an expression and the value that the engine must give it. */
function cases(stack) {
  const port = new Variable(stack, "port", { type: t.number, default: 80 });
  const on = new Variable(stack, "on", { type: t.bool, default: true, sensitive: true });
  const off = new Variable(stack, "off", { type: t.bool, default: false });
  const rules = new Variable(stack, "rules", {
    type: t.list(
      t.object({
        name: t.string,
        size: t.optional(t.number, 7),
        note: t.optional(t.string),
        sign: t.optional(t.string, "${x}"),
      }),
    ),
    default: [{ name: "a" }, { name: "b", size: 1 }],
  });
  const map = new Local(stack, "map", { "0": "zero", "a b": "space", "007": "bond", for: "word" });
  const counted = TerraformData.count(stack, "counted", 2, (index) => ({ input: op.mul(index, 10) }));
  const keyed = TerraformData.forEach(stack, "keyed", { id: "x", 1: "y" }, (each) => ({
    input: tpl`${each.key}=${each.value}`,
  }));
  const present = TerraformData.when(stack, "present", op.not(off), { input: { list: ["first"] } });
  const absent = TerraformData.when(stack, "absent", off, { input: { list: ["first"] } });
  const calledOn = Echo.when(stack, "on", on, { text: "on" });
  const calledOff = Echo.when(stack, "off", off, { text: "off" });
  const later = forward();
  const early = tpl`${later.text}!`;
  bind(later, new Echo(stack, "later", { text: "later" }));
  const word = (value) => hcl`upper(${value})`;
  return {
    arithmetic: [op.mul(port, 2), 160],
    grouping: [op.mul(op.add(port, 1, 2), op.sub(10, op.sub(4, 1))), 581],
    negative: [op.sub(port, op.neg(-1)), 79],
    division: [
      [op.div(port, 32), op.mod(port, 7)],
      [2.5, 3],
    ],
    logic: [op.and(op.or(off, true), op.not(op.eq(port, "80")), op.le(port, 80)), true],
    nested_conditions: [cond(cond(off, false, true), cond(off, "a", "b"), "c"), "b"],
    lone_interpolation: [tpl`${port}`, "80"],
    template_literals: [tpl`${1.5} ${true} ${tpl`$`}{x} ${10n}`, "1.5 true ${x} 10"],
    wide_number: [fn.tostring(12345678901234567890123n), "12345678901234567890123"],
    holes: [
      { kept: null, left: undefined, list: [1, undefined, 2] },
      { kept: null, list: [1, 2] },
    ],
    odd_keys: [
      [map[0], at(map, "a b"), map["007"], map.for],
      ["zero", "space", "bond", "word"],
    ],
    optional_attributes: [rules[0], { name: "a", size: 7, note: null, sign: "${x}" }],
    computed_index: [at(rules, op.sub(port, 79)).name, "b"],
    literal_table: [at({ 80: "web" }, fn.tostring(port)), "web"],
    props: [
      [ref({ a: [port] }).a[0], cast(rules)[1].size],
      [80, 1],
    ],
    filtered: [
      forList(rules, (rule, index) => [index, rule.name], { where: (rule) => op.lt(rule.size, 5) }),
      [[1, "b"]],
    ],
    nested_loops: [
      forList([1, 2], (a) => forList([10, 20], (b) => op.add(a, b))),
      [
        [11, 21],
        [12, 22],
      ],
    ],
    reused_loop: [
      forList([1], (a) => ((inner) => forList(inner, () => inner))(forList([5], (b) => op.add(a, b)))),
      [[[6]]],
    ],
    grouped: [
      forMap(["ax", "ay", "b"], (text) => [fn.substr(text, 0, 1), text], { group: true }),
      { a: ["ax", "ay"], b: ["b"] },
    ],
    splat: [
      at(
        splat(rules, (rule) => rule.name),
        1,
      ),
      "b",
    ],
    spread: [fn.max(1, spread(forList(rules, (rule) => rule.size))), 7],
    count: [counted[1].output, 10],
    for_each: [
      [keyed.id.output, keyed[1].output],
      ["id=x", "1=y"],
    ],
    when: [
      [present.output.list[0], absent.output.list[0], present[0].output.list[0], absent],
      ["first", null, "first", null],
    ],
    when_module: [
      [calledOn.nested.deep[0], calledOff.nested.deep[0], calledOff],
      ["on", null, null],
    ],
    fallback: [fn.coalesce(calledOff.text, calledOn.text), "on"],
    hidden_name: [at(new Echo(stack, "plain", { text: "" }), "node"), "hidden"],
    forward: [early, "later!"],
    raw: [hcl`[for r in ${rules} : "\${r.name}\t${port}${'"${x}'}" if r.size > ${1}]`, ['a\t80"${x}']],
    raw_precedence: [hcl`${op.add(1, 2)} * var.port`, 240],
    raw_in_loop: [forList(["a"], word), ["A"]],
    raw_key: [hcl`{ ${"a b"} = ${map}.for }`, { "a b": "word" }],
    context: [
      [path.module, terraform.workspace],
      [".", "default"],
    ],
  };
}

for (const format of ["json", "hcl"]) {
  engineTest(test, `the builders mean what they say, as ${format}`, (engine) => {
    let expected = {};
    const values = evaluate(
      engine,
      (stack) => {
        const entries = Object.entries(cases(stack));
        expected = Object.fromEntries(entries.map(([name, [, value]]) => [name, value]));
        return Object.fromEntries(entries.map(([name, [expression]]) => [name, expression]));
      },
      { format },
    );
    assert.equal(values, expected);
  });
}

test.run();
