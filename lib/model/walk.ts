import type { Body } from "./blocks.js";
import type { Expression, Loop, Reference, Step, TemplatePart } from "./expression.js";
import type { Place } from "./location.js";

/** The names that enclosing loops and dynamic blocks bind. */
export type Bound = readonly string[];

const NOTHING_BOUND: Bound = [];

/** Calls `visit` for `expression` and everything in it, outermost first. Returning `false` skips a node's children. */
export function walk(
  expression: Expression,
  visit: (node: Expression, bound: Bound) => unknown,
  bound: Bound = NOTHING_BOUND,
): void {
  if (visit(expression, bound) === false) return;
  switch (expression.kind) {
    case "template":
      walkParts(expression.parts, visit, bound);
      break;
    case "tuple":
      for (const item of expression.items) walk(item, visit, bound);
      break;
    case "object":
      for (const { key, value } of expression.entries) {
        walk(key, visit, bound);
        walk(value, visit, bound);
      }
      break;
    case "reference":
      walkSteps(expression.steps, visit, bound);
      break;
    case "access":
      walk(expression.base, visit, bound);
      walkSteps(expression.steps, visit, bound);
      break;
    case "call":
      for (const argument of expression.args) walk(argument, visit, bound);
      break;
    case "unary":
      walk(expression.operand, visit, bound);
      break;
    case "binary":
      walk(expression.left, visit, bound);
      walk(expression.right, visit, bound);
      break;
    case "conditional":
      walk(expression.condition, visit, bound);
      walk(expression.whenTrue, visit, bound);
      walk(expression.whenFalse, visit, bound);
      break;
    case "for": {
      walk(expression.collection, visit, bound);
      const inner = bindLoop(expression, bound);
      for (const part of [expression.key, expression.value, expression.condition]) if (part) walk(part, visit, inner);
      break;
    }
    case "parentheses":
      walk(expression.inner, visit, bound);
      break;
  }
}

type Visit = Parameters<typeof walk>[1];

function walkSteps(steps: readonly Step[], visit: Visit, bound: Bound): void {
  for (const step of steps) if (step.kind === "index") walk(step.key, visit, bound);
}

function walkParts(parts: readonly TemplatePart[], visit: Visit, bound: Bound): void {
  for (const part of parts) {
    if (part.kind === "interpolation") walk(part.value, visit, bound);
    else if (part.kind === "if") {
      walk(part.condition, visit, bound);
      walkParts(part.whenTrue, visit, bound);
      walkParts(part.whenFalse, visit, bound);
    } else if (part.kind === "for") {
      walk(part.collection, visit, bound);
      walkParts(part.body, visit, bindLoop(part, bound));
    }
  }
}

/** `bound` and the names that `loop` binds. */
export function bindLoop({ keyName, valueName }: Loop, bound: Bound): Bound {
  return keyName === undefined ? [...bound, valueName] : [...bound, keyName, valueName];
}

/** Calls `visit` for each reference whose root no loop binds. */
export function forEachReference(expression: Expression, visit: (found: Reference) => void, bound?: Bound): void {
  walk(
    expression,
    (node, names) => (node.kind === "reference" && !names.includes(node.root) ? visit(node) : true),
    bound,
  );
}

/** Calls `visit` for each whole expression in a body, at any depth of blocks, with the argument or block it is for. */
export function forEachBodyValue(
  body: Body,
  visit: (value: Expression, owner: { readonly name: string; readonly location: Place }, bound: Bound) => void,
  bound: Bound = NOTHING_BOUND,
): void {
  for (const argument of body.arguments) visit(argument.value, argument, bound);
  for (const block of body.blocks) {
    let inner = bound;
    if (block.kind === "dynamic") {
      visit(block.forEach.value, { name: block.name, location: block.forEach.location }, bound);
      inner = [...bound, block.iterator];
      for (const label of block.labels) visit(label, block, inner);
    }
    forEachBodyValue(block.body, visit, inner);
  }
}
