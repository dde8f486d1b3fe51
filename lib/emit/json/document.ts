/** A number as its digits, since Terraform's are wider than doubles. */
export class Digits {
  constructor(readonly text: string) {}
}

/** Objects are maps: a JavaScript object would reorder keys that look like integers, and lose `__proto__`. */
export type Json = string | boolean | null | Digits | readonly Json[] | JsonObject;
export type JsonObject = Map<string, Json>;

/** An object of the entries that have a value. Empty arrays and objects count as none: Terraform refuses many. */
export function objectOf(
  entries: Readonly<Record<string, Json | undefined>>,
  into: JsonObject = new Map(),
): JsonObject {
  for (const key in entries) {
    const value = entries[key];
    const isEmpty = value instanceof Map ? value.size === 0 : Array.isArray(value) && value.length === 0;
    if (value !== undefined && !isEmpty) into.set(key, value);
  }
  return into;
}

/** The object under `key`, which is added if it is missing. */
export function section(parent: JsonObject, key: string): JsonObject {
  let child = parent.get(key) as JsonObject | undefined;
  if (!child) {
    child = new Map();
    parent.set(key, child);
  }
  return child;
}

export function serialize(value: Json, lineStart = "\n"): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (value instanceof Digits) return value.text;
  const inner = `${lineStart}  `;
  let text = "";
  let separator = inner;
  if (value instanceof Map) {
    for (const [key, member] of value) {
      text += `${separator}${JSON.stringify(key)}: ${serialize(member, inner)}`;
      separator = `,${inner}`;
    }
    return text === "" ? "{}" : `{${text}${lineStart}}`;
  }
  for (const item of value) {
    text += separator + serialize(item, inner);
    separator = `,${inner}`;
  }
  return text === "" ? "[]" : `[${text}${lineStart}]`;
}
