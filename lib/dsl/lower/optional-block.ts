import { isPlainObject, type PlainObject } from "../snapshot.js";
import { hold, termOf } from "../term.js";
import type { ValueLowerer } from "./types.js";
import { unwrap } from "./unwrap.js";

/** One nested block that may not exist. `present` is `true`, `false` or a reference. */
export interface OptionalBlock {
  readonly present: unknown;
  readonly fields: PlainObject;
}

const ABSENT: OptionalBlock = { present: false, fields: {} };

/**
 * Reads a choice between blocks as one block whose fields choose. Where only one block is allowed, two `dynamic`
 * blocks would be refused while their condition is unknown. Absent if `input` is anything else.
 */
export function optionalBlock(lowerer: ValueLowerer, input: unknown): OptionalBlock | undefined {
  const value = unwrap(input);
  if (value === undefined || value === null) return ABSENT;
  if (isPlainObject(value)) return { present: true, fields: value };
  const inner = (part: unknown): OptionalBlock | undefined => lowerer.deeper(part, () => optionalBlock(lowerer, part));
  if (Array.isArray(value)) return value.length > 1 ? undefined : inner(value[0]);
  const term = termOf(value);
  if (term?.kind !== "conditional") return undefined;

  const [a, b] = [inner(term.whenTrue), inner(term.whenFalse)];
  if (!a || !b) return undefined;
  const choose = (whenTrue: unknown, whenFalse: unknown): unknown =>
    whenTrue === whenFalse ? whenTrue : hold({ ...term, whenTrue, whenFalse });
  const present = a.present === true && b.present === false ? term.condition : choose(a.present, b.present);
  if (a === ABSENT || b === ABSENT) return a === b ? ABSENT : { present, fields: (a === ABSENT ? b : a).fields };
  const fieldOf = ({ fields }: OptionalBlock, name: string): unknown =>
    Object.hasOwn(fields, name) ? fields[name] : undefined;
  const names = Object.keys({ ...a.fields, ...b.fields });
  return {
    present,
    fields: Object.fromEntries(names.map((name) => [name, choose(fieldOf(a, name), fieldOf(b, name))])),
  };
}
