import {
  call,
  type Expression,
  NULL,
  type ObjectEntry,
  type ObjectExpression,
  reference,
  stringLiteral,
} from "../../model/expression.js";
import type { AttributeSchema } from "../../model/schema.js";
import type { Type } from "../../model/type.js";

type Shape = Pick<AttributeSchema, "type" | "nested">;
type ObjectType = Extract<Type, { kind: "object" }>;

/** A provider's object types have no optional keys, so the engine wants each one written, if only as null. */
export function fillNulls(value: Expression, shape: Shape, depth = 1): Expression {
  if (!needsFilling(shape)) return value;
  const fill = (inner: Expression): Expression => fillNulls(inner, shape, depth);
  const { type } = shape;
  const element = "element" in type ? { type: type.element, nested: shape.nested } : undefined;
  const fillElement = (inner: Expression): Expression => (element ? fillNulls(inner, element, depth) : inner);
  switch (value.kind) {
    case "tuple":
      return { ...value, items: value.items.map(fillElement) };
    case "object":
      if (type.kind !== "object") {
        return { ...value, entries: value.entries.map((entry) => ({ ...entry, value: fillElement(entry.value) })) };
      }
      if (value.entries.every(({ key }) => key.kind === "string")) return fillLiteral(value, type, shape, depth);
      break;
    case "for":
      if (element && !value.group) return { ...value, value: fillElement(value.value) };
      break;
    case "conditional":
      return { ...value, whenTrue: fill(value.whenTrue), whenFalse: fill(value.whenFalse) };
    case "call":
      if (value.name === "concat" && !value.expandFinal) return { ...value, args: value.args.map(fill) };
      break;
    case "null":
    case "invalid":
    case "string":
    case "number":
    case "bool":
    case "template":
      return value;
  }
  return unlessNull(value, fillComputed(value, shape, depth));
}

function needsFilling({ type, nested }: Shape): boolean {
  if (nested) return [...nested.values()].some(needsFilling);
  return type.kind === "object" || ("element" in type && needsFilling({ type: type.element }));
}

function membersOf(type: ObjectType, { nested }: Shape): [string, Shape][] {
  return [...type.attributes].map(([name, attribute]) => [name, nested?.get(name) ?? { type: attribute.type }]);
}

function fillLiteral(value: ObjectExpression, type: ObjectType, shape: Shape, depth: number): Expression {
  const missing = new Map(membersOf(type, shape));
  const entries = value.entries.map((entry): ObjectEntry => {
    const name = entry.key.kind === "string" ? entry.key.value : "";
    const member = missing.get(name);
    missing.delete(name);
    return member ? { ...entry, value: fillNulls(entry.value, member, depth) } : entry;
  });
  return { kind: "object", entries: shape.nested ? entries : [...entries, ...nullsFor(missing.keys())] };
}

/** Fills a value whose keys we cannot see. */
function fillComputed(value: Expression, shape: Shape, depth: number): Expression {
  const { type } = shape;
  if (type.kind === "object") {
    const refilled = membersOf(type, shape)
      .filter(([, member]) => needsFilling(member))
      .map(([name, member]): ObjectEntry => {
        const key = stringLiteral(name);
        return { key, value: fillNulls(call("lookup", value, key, NULL), member, depth) };
      });
    const merged: Expression[] = [{ kind: "object", entries: nullsFor(type.attributes.keys()) }, value];
    return call("merge", ...merged, ...(refilled.length > 0 ? [{ kind: "object", entries: refilled } as const] : []));
  }
  if (!("element" in type)) return value;
  const [keyName, valueName] = [`key${depth}`, `item${depth}`];
  const item = fillComputed(reference(valueName), { type: type.element, nested: shape.nested }, depth + 1);
  const key = type.kind === "map" ? { keyName, key: reference(keyName) } : {};
  return { kind: "for", valueName, collection: value, value: item, ...key };
}

function nullsFor(names: Iterable<string>): ObjectEntry[] {
  return [...names].map((name) => ({ key: stringLiteral(name), value: NULL }));
}

/** Null leaves an argument unset, which an empty or filled value would not. */
function unlessNull(value: Expression, filled: Expression): Expression {
  const condition: Expression = { kind: "binary", operator: "==", left: value, right: NULL };
  return { kind: "conditional", condition, whenTrue: NULL, whenFalse: filled };
}
