import type { Expression, Step, TemplatePart } from "./expression.js";
import { type Bound, bindLoop } from "./walk.js";

/** A copy of `expression` in which `replace` has seen every node, innermost first. */
export function rewrite(
  expression: Expression,
  replace: (node: Expression, bound: Bound) => Expression,
  bound: Bound = [],
): Expression {
  const child = (node: Expression, names: Bound = bound): Expression => rewrite(node, replace, names);
  const steps = (list: readonly Step[]): Step[] =>
    list.map((step) => (step.kind === "index" ? { ...step, key: child(step.key) } : step));
  const parts = (list: readonly TemplatePart[], names: Bound): TemplatePart[] =>
    list.map((part) => {
      if (part.kind === "text") return part;
      if (part.kind === "interpolation") return { ...part, value: child(part.value, names) };
      if (part.kind === "for") {
        return { ...part, collection: child(part.collection, names), body: parts(part.body, bindLoop(part, names)) };
      }
      const condition = child(part.condition, names);
      return { ...part, condition, whenTrue: parts(part.whenTrue, names), whenFalse: parts(part.whenFalse, names) };
    });

  const copy = (node: Expression): Expression => {
    switch (node.kind) {
      case "template":
        return { ...node, parts: parts(node.parts, bound) };
      case "tuple":
        return { ...node, items: node.items.map((item) => child(item)) };
      case "object":
        return { ...node, entries: node.entries.map((e) => ({ ...e, key: child(e.key), value: child(e.value) })) };
      case "reference":
        return { ...node, steps: steps(node.steps) };
      case "access":
        return { ...node, base: child(node.base), steps: steps(node.steps) };
      case "call":
        return { ...node, args: node.args.map((argument) => child(argument)) };
      case "unary":
        return { ...node, operand: child(node.operand) };
      case "binary":
        return { ...node, left: child(node.left), right: child(node.right) };
      case "conditional": {
        const condition = child(node.condition);
        return { ...node, condition, whenTrue: child(node.whenTrue), whenFalse: child(node.whenFalse) };
      }
      case "for": {
        const inner = bindLoop(node, bound);
        return {
          ...node,
          collection: child(node.collection),
          key: node.key && child(node.key, inner),
          value: child(node.value, inner),
          condition: node.condition && child(node.condition, inner),
        };
      }
      case "parentheses":
        return { ...node, inner: child(node.inner) };
      default:
        return node;
    }
  };
  return replace(copy(expression), bound);
}
