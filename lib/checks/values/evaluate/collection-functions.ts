import { ANY, BOOL, NUMBER, STRING, type Type } from "../../../model/type.js";
import { convert, unified } from "../estimate/convert.js";
import {
  blur,
  collectionOf,
  constant,
  deepTraits,
  type Estimate,
  loosened,
  mapping,
  NULL_VALUE,
  opaque,
  ownTraits,
  sequence,
  unknown,
  withMarks,
} from "../estimate/estimate.js";
import { asNumber, asString, constantOf, isNull, isPrimitive, isText, kindOf, lengthOf } from "../estimate/inspect.js";
import { anyElement, compareText, fieldsOf, itemsOf, partOf } from "../estimate/parts.js";
import type { Trail } from "../estimate/trail.js";
import { doubted, presumed } from "../estimate/traits.js";
import type { Frame } from "./frame.js";
import { all } from "./strict-functions.js";

/** Returns undefined where it cannot tell. */
type Follower = (args: readonly Estimate[], frame: Frame) => Estimate | undefined;
type Unary = (first: Estimate, rest: readonly Estimate[], frame: Frame) => Estimate | undefined;

const LIST: Type = { kind: "list", element: ANY };

/** The functions that can give a known result from a partly unknown value, or leave marks where they are. */
export const COLLECTION_FUNCTIONS: ReadonlyMap<string, Follower> = new Map([
  ["length", unary(length)],
  ["lookup", unary(lookup)],
  ["element", unary(element)],
  ["one", unary(one)],
  ["keys", costly(unary(keys))],
  ["values", costly(unary(values))],
  ["merge", costly(merge)],
  ["concat", costly(concat)],
  ["flatten", costly(unary(flatten))],
  ["sort", costly(unary(sort))],
  ["zipmap", costly(unary(zipmap))],
  ["coalesce", coalesce],
  ["tostring", conversion(STRING)],
  ["tonumber", conversion(NUMBER)],
  ["tobool", conversion(BOOL)],
  ["tolist", conversion(LIST)],
  ["toset", conversion({ kind: "set", element: ANY })],
  ["tomap", conversion({ kind: "map", element: ANY })],
]);

function unary(follow: Unary): Follower {
  return ([first, ...rest], frame) => first && follow(first, rest, frame);
}

function costly(follow: Follower): Follower {
  return (args, frame) =>
    frame.afford(args.reduce((sum, { size }) => sum + size, 0)) ? follow(args, frame) : undefined;
}

function conversion(type: Type): Follower {
  return costly(
    unary((value, _, frame) => {
      // The elements may have no type in common.
      if (value.depth > 1 || (value.depth === 1 && !("items" in value.shape && value.shape.items.every(isText))))
        frame.risk();
      const why = value.own.unknown;
      if (!why || value.shape.kind !== "unknown") return convert(value, type);
      const sized = ["any", "tuple", "object"].includes(kindOf(value)) && value.shape.refinement !== "untyped";
      return sized || kindOf(value) === type.kind || isPrimitive(type.kind)
        ? convert(value, type)
        : unknownFrom(why, [value], type);
    }),
  );
}

function unknownFrom(why: Trail, args: readonly Estimate[], type: Type = ANY): Estimate {
  const open = args.every(({ shape }) => shape.kind !== "unknown" || shape.refinement !== "other");
  return withMarks(unknown(why, type, open && type !== ANY ? "not-null" : "other"), blur(args).own);
}

/** Whether it is unknown, and of a type that does not give its length away. */
function hasUnknownLength(value: Estimate): boolean {
  const { shape } = value;
  return shape.kind === "unknown" && (shape.refinement === "untyped" || ["list", "set", "map"].includes(kindOf(value)));
}

function length(value: Estimate): Estimate {
  const { shape, own, deep } = value;
  const text = constantOf(value);
  const known = typeof text === "string" && /^[ -~]*$/.test(text) ? text.length : lengthOf(value);
  if (known !== undefined) return withMarks(constant(known), own);
  const open = hasUnknownLength(value) || kindOf(value) === "string";
  if (own.unknown && open && shape.kind === "unknown") {
    const fixed = shape.refinement === "other" && (shape.type.kind === "set" || shape.type.kind === "map");
    if (!fixed) return withMarks(unknown(own.unknown, NUMBER, shape.refinement === "other" ? "other" : "size"), own);
  }
  // Unknown elements of a set may turn out to be equal.
  if (shape.kind === "set" && deep.unknown) return withMarks(unknown(deep.unknown, NUMBER), own);
  return withMarks(opaque(NUMBER), own);
}

function lookup(whole: Estimate, [key, fallback]: readonly Estimate[], frame: Frame): Estimate | undefined {
  if (!key) return undefined;
  const marks = ownTraits([whole, key]);
  if (marks.unknown) return unknownFrom(marks.unknown, fallback ? [whole, key, fallback] : [whole, key]);
  const name = asString(key);
  if (name === undefined || !("entries" in whole.shape)) return undefined;
  if (fallback && kindOf(whole) !== "object") frame.risk();
  if (fallback?.deep.maybeUnknown && !fallback.own.unknown && !whole.shape.entries.has(name)) return undefined;
  const entry = whole.shape.entries.get(name);
  if (entry) return withMarks(withMarks(partOf(whole, entry), marks), fallback ? doubted(fallback.own) : marks);
  return fallback ? withMarks(kindOf(whole) === "object" ? fallback : loosened(fallback), marks) : frame.fail();
}

function element(whole: Estimate, [position]: readonly Estimate[], frame: Frame): Estimate | undefined {
  if (!position || kindOf(whole) === "set") return undefined;
  const marks = ownTraits([whole, position]);
  if (marks.unknown) return unknownFrom(marks.unknown, [whole, position]);
  const { shape } = whole;
  const at = asNumber(position);
  if ("items" in shape && shape.items.length === 0) return frame.fail();
  const item = "items" in shape && at !== undefined ? shape.items[at % shape.items.length] : undefined;
  if (!item) frame.risk();
  return withMarks(item ? partOf(whole, item) : anyElement(whole), marks);
}

function one(whole: Estimate, _: readonly Estimate[], frame: Frame): Estimate | undefined {
  if (whole.own.unknown) return unknownFrom(whole.own.unknown, [whole]);
  const items = itemsOf(whole);
  if (items) return items.length > 1 ? frame.fail() : withMarks(items[0] ?? NULL_VALUE, whole.deep);
  const traits = whole.shape.kind === "opaque" && whole.shape.element ? presumed(anyElement(whole).deep) : undefined;
  return traits && withMarks(blur([whole]), traits);
}

function keys(whole: Estimate): Estimate | undefined {
  if (whole.own.unknown) return hasUnknownLength(whole) ? unknownFrom(whole.own.unknown, [whole], LIST) : undefined;
  const names = fieldsOf(whole)?.map(([name]) => constant(name));
  return withMarks(names ? sequence(listKind(whole), names) : collectionOf("list", opaque(STRING)), whole.own);
}

function values(whole: Estimate): Estimate | undefined {
  if (whole.own.unknown) return unknownFrom(whole.own.unknown, [whole], hasUnknownLength(whole) ? LIST : ANY);
  const items = fieldsOf(whole)?.map(([, field]) => field);
  return withMarks(items ? sequence(listKind(whole), items) : collectionOf("list", anyElement(whole)), whole.own);
}

function listKind({ shape }: Estimate): "tuple" | "list" {
  return shape.kind === "object" ? "tuple" : "list";
}

function merge(args: readonly Estimate[]): Estimate | undefined {
  const given = args.filter((argument) => !isNull(argument));
  const marks = ownTraits(given);
  if (marks.unknown) return unknownFrom(marks.unknown, args);
  const fields = all(given, fieldsOf);
  if (!fields || given.length === 0) return undefined;
  const kind = given.every(({ shape }) => shape.kind === "map") ? "map" : "object";
  return withMarks(withMarks(mapping(kind, new Map(fields.flat())), marks), doubted(ownTraits(args)));
}

function concat(args: readonly Estimate[]): Estimate | undefined {
  const marks = ownTraits(args);
  if (marks.unknown) return unknownFrom(marks.unknown, args, args.some(hasUnknownLength) ? LIST : ANY);
  if (args.some(({ shape }) => shape.kind === "set")) return undefined;
  const lists = all(args, itemsOf);
  if (!lists) return opaque(LIST, marks, deepTraits(args));
  const asList = args.every(
    ({ shape }) =>
      shape.kind === "list" ||
      (shape.kind === "tuple" && shape.items.some((item) => item.loose)) ||
      lengthOf(args[0] ?? NULL_VALUE) === 0,
  );
  const items = lists.flat();
  const loose = asList || args.some((argument) => argument.loose);
  return withMarks(
    sequence(
      args.every(({ shape }) => shape.kind === "list") ? "list" : "tuple",
      loose && !items.every(isText) ? items.map(loosened) : items,
    ),
    marks,
  );
}

function flatten(whole: Estimate): Estimate | undefined {
  const leaves: Estimate[] = [];
  const lists: Estimate[] = [];
  let listed = true;
  const visit = (value: Estimate): void => {
    const items = itemsOf(value);
    if (items) {
      lists.push(value);
      items.forEach(visit);
    } else if (hasUnknownLength(value) && kindOf(value) !== "map") lists.push(value);
    else if (
      ["any", "tuple", "list", "set"].includes(kindOf(value)) &&
      !["constant", "object", "map"].includes(value.shape.kind)
    )
      listed = false;
    else leaves.push(value);
  };
  visit(whole);
  const marks = ownTraits(lists);
  if (marks.unknown)
    return withMarks(unknown(marks.unknown, ANY, whole.own.unknown ? "other" : "untyped"), blur([whole]).own);
  if (!listed) return opaque(LIST, doubted(whole.deep), whole.deep);
  return lists.length > 0 ? withMarks(sequence("tuple", leaves), marks) : undefined;
}

function sort(whole: Estimate): Estimate | undefined {
  const items = itemsOf(whole);
  const texts = all(items, asString);
  const { unknown: why } = whole.deep;
  const sorted =
    texts?.sort(compareText).map(constant) ?? items?.map(() => (why ? unknown(why, STRING, "none") : opaque(STRING)));
  return withMarks(sorted ? sequence("list", sorted) : opaque({ kind: "list", element: STRING }), whole.deep);
}

function zipmap(names: Estimate, [contents]: readonly Estimate[]): Estimate | undefined {
  if (!contents) return undefined;
  const why = names.deep.unknown ?? contents.own.unknown;
  if (why) return unknownFrom(why, [names, contents]);
  const [texts, items] = [all(itemsOf(names), asString), itemsOf(contents)];
  if (!texts || texts.length !== items?.length || contents.shape.kind === "set") return undefined;
  const entries = new Map(texts.map((text, position) => [text, items[position] ?? NULL_VALUE]));
  return withMarks(
    withMarks(mapping(contents.shape.kind === "list" ? "map" : "object", entries), names.deep),
    contents.own,
  );
}

function coalesce(args: readonly Estimate[], frame: Frame): Estimate | undefined {
  if (!args.every((argument) => isNull(argument) || isPrimitive(kindOf(argument)))) return undefined;
  const chosen = unified(args).find((argument) => !isNull(argument) && constantOf(argument) !== "");
  if (!chosen) return frame.fail();
  if (!args.every((argument) => kindOf(argument) === kindOf(chosen))) frame.risk();
  const { shape, own } = chosen;
  const result = own.unknown
    ? unknown(own.unknown, "type" in shape ? shape.type : ANY, "not-null")
    : shape.kind === "opaque"
      ? opaque(shape.type)
      : chosen;
  return withMarks(result, deepTraits(args));
}
