import { suite } from "uvu";
import * as assert from "uvu/assert";
import { bind, defineModule, forward, Local, op, TerraformData, t, Variable } from "../../lib/index.js";
import { cleanStack, diagnosticsOf } from "./support.js";

const test = suite("limits of a program");

const times = (count, start, step) => Array.from({ length: count }).reduce(step, start);
const summary = (declare) => diagnosticsOf(declare).map(({ code, message }) => `${code}: ${message}`);

test("deep values are refused, and those within the limit are not", () => {
  const deep = "limit: this value is nested more than 500 levels deep";
  assert.equal(
    summary(
      (stack) =>
        new Local(
          stack,
          "a",
          times(100_000, 1, (inner) => [inner]),
        ),
    ),
    [deep],
  );
  assert.equal(
    summary(
      (stack) =>
        new Local(
          stack,
          "a",
          times(100_000, 1, (inner) => op.add(inner, 1)),
        ),
    ),
    [deep],
  );
  assert.equal(
    summary((stack) => new Variable(stack, "a", { type: times(100_000, t.string, (inner) => t.list(inner)) })),
    [deep],
  );
  assert.equal(
    summary(
      (stack) =>
        new Local(
          stack,
          "a",
          times(450, 1, (inner) => op.add(inner, 1)),
        ),
    ),
    [],
  );
});

test("a value that reuses itself 40 levels deep is refused, and works through locals", () => {
  for (const double of [(inner) => op.add(inner, inner), (inner) => [inner, inner]]) {
    const [found, ...others] = diagnosticsOf((stack) => new TerraformData(stack, "a", { input: times(40, 1, double) }));
    assert.equal([found.code, others], ["limit", []]);
    assert.match(found.help, "Local");
    cleanStack((stack) => times(40, 1, (inner, _, level) => new Local(stack, `level${level}`, double(inner))));
  }
});

test("a module that calls itself gets an error, directly or by way of another", () => {
  const Ping = defineModule("ping", { build: (scope) => void new Pong(scope, "next") });
  const Pong = defineModule("pong", { build: (scope) => void new Ping(scope, "next") });
  assert.equal(
    summary((stack) => new Ping(stack, "a")),
    ["self-reference: the module ping calls itself"],
  );

  const endless = (depth) =>
    defineModule(`m${depth}`, { build: (scope) => void new (endless(depth + 1))(scope, "next") });
  assert.equal(
    summary((stack) => new (endless(0))(stack, "a")),
    ["limit: modules are nested more than 100 levels deep"],
  );
});

test("an optional module whose condition reads its own output is a cycle", () => {
  const Flag = defineModule("flag", { build: () => ({ on: true }) });
  const found = diagnosticsOf((stack) => {
    const on = forward();
    bind(on, Flag.when(stack, "flag", on).on);
  });
  assert.equal(
    found.map(({ code }) => code),
    ["cycle"],
  );
});

test.run();
