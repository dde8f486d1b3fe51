import { type Graph, resolveReference } from "../../graph/index.js";
import type { ModuleCall, Resource } from "../../model/blocks.js";
import { type Expression, withoutParentheses } from "../../model/expression.js";
import type { Module } from "../../model/module.js";

/** How many instances a block has, as far as its text shows. */
export interface Instances {
  readonly least: number;
  readonly most: number;
  /** The keys of a `for_each`, where all are written out. */
  readonly keys?: readonly string[] | undefined;
}

const ANY_NUMBER: Instances = { least: 0, most: Number.POSITIVE_INFINITY };
const LONGEST_CHAIN_OF_LOCALS = 20;

export function instancesOf(module: Module, block: Resource | ModuleCall): Instances {
  if (block.count) return countOf(module, block.count.value);
  if (block.forEach) {
    const keys = keysOf(module, block.forEach.value);
    return keys ? { least: keys.length, most: keys.length, keys } : ANY_NUMBER;
  }
  const switchable =
    "mode" in block ? block.lifecycle?.other?.arguments.some(({ name }) => name === "enabled") : block.enabled;
  return { least: switchable ? 0 : 1, most: 1 };
}

/** Whether each module has an instance for certain or only possibly. One that has none for certain is left out. */
export function presenceOfModules(graph: Graph): ReadonlyMap<Module, "certain" | "possible"> {
  const presence = new Map<Module, "certain" | "possible">();
  const enter = (module: Module, level: "certain" | "possible"): void => {
    if (presence.get(module) === "certain" || presence.get(module) === level) return;
    presence.set(module, level);
    for (const call of module.calls) {
      const { least, most } = instancesOf(module, call);
      if (call.module && most > 0) enter(call.module, least > 0 ? level : "possible");
    }
  };
  enter(graph.root, "certain");
  return presence;
}

function countOf(module: Module, count: Expression): Instances {
  const value = lookThrough(module, count);
  if (value.kind !== "conditional") return literalCount(value);
  const a = literalCount(withoutParentheses(value.whenTrue));
  const b = literalCount(withoutParentheses(value.whenFalse));
  return { least: Math.min(a.least, b.least), most: Math.max(a.most, b.most) };
}

function literalCount(value: Expression): Instances {
  return value.kind === "number" ? { least: Number(value.text), most: Number(value.text) } : ANY_NUMBER;
}

function keysOf(module: Module, forEach: Expression): string[] | undefined {
  let value = lookThrough(module, forEach);
  if (value.kind === "call" && (value.name === "toset" || value.name === "tomap") && !value.expandFinal) {
    value = lookThrough(module, value.args[0] ?? value);
  }
  if (value.kind !== "object" && value.kind !== "tuple") return undefined;
  const written = value.kind === "object" ? value.entries.map(({ key }) => key) : value.items;
  const keys = written.flatMap((key) => (key.kind === "string" ? key.value : []));
  return keys.length === written.length ? [...new Set(keys)] : undefined;
}

function lookThrough(module: Module, expression: Expression): Expression {
  let value = withoutParentheses(expression);
  for (let depth = 0; value.kind === "reference" && depth < LONGEST_CHAIN_OF_LOCALS; depth++) {
    const target = resolveReference(module, value);
    if (target.kind !== "local" || target.rest.length > 0) break;
    value = withoutParentheses(target.local.value);
  }
  return value;
}
