/** A number as its digits, since Terraform's are wider than doubles. */
export class Digits {
  constructor(readonly text: string) {}
}

/** Objects are maps: a JavaScript object would reorder keys that look like integers, and lose `__proto__`. */
export type Json = string | boolean | null | Digits | readonly Json[] | JsonObject | Deferred;
/** A part that is made only while it is written, so that a large document never stands in memory as a tree. */
export type Deferred = () => Json;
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
  if (typeof value === "function") return serialize(value(), lineStart);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (value instanceof Digits) return value.text;
  const inner = `${lineStart}  `;
  const open = value instanceof Map ? "{" : "[";
  const close = value instanceof Map ? "}" : "]";
  const pieces: string[] = [];
  const add = (text: string): unknown => pieces.push(pieces.length === 0 ? open : ",", inner, text);
  if (value instanceof Map)
    value.forEach((member, key) => void add(`${JSON.stringify(key)}: ${serialize(member, inner)}`));
  else for (const item of value) add(serialize(item, inner));
  if (pieces.length === 0) return open + close;
  // Joining gives flat text, where + would keep every piece until the end.
  pieces.push(lineStart, close);
  return pieces.join("");
}
