import { LIMITS } from "../model/limits.js";
import { termOf } from "./term.js";

export type PlainObject = Readonly<Record<string, unknown>>;

/** An object literal, from any realm, as opposed to a reference, an array or an instance of a class. */
export function isPlainObject(value: unknown): value is PlainObject {
  if (typeof value !== "object" || value === null || termOf(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/**
 * A deep copy of arrays and object literals, so that changing them later cannot change what was declared.
 * Shared and circular parts stay so, and whatever is not a value is kept for lowering to report.
 */
export function snapshot<T>(value: T): T {
  return typeof value === "object" ? (copy(value, undefined, 0) as T) : value;
}

function copy(value: unknown, seen: Map<unknown, unknown> | undefined, depth: number): unknown {
  const isArray = Array.isArray(value);
  if ((!isArray && !isPlainObject(value)) || depth > LIMITS.nesting) return value;
  const known = seen?.get(value);
  if (known) return known;
  // Spreading keeps a key named __proto__, and once it is an own key, assigning to it is safe.
  const result = (isArray ? [...value] : { ...value }) as Record<string | number, unknown>;
  let copies = seen?.set(value, result);
  for (const key of isArray ? value.keys() : Object.keys(result)) {
    const member = result[key];
    if (typeof member !== "object" || member === null || termOf(member)) continue;
    copies ??= new Map([[value, result]]);
    result[key] = copy(member, copies, depth + 1);
  }
  return result;
}
