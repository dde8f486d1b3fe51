import { ANY, STRING, type Type, type TypeAttribute } from "../type.js";
import {
  approximately,
  fromAttribute,
  type Inferred,
  isLiteralObject,
  isMapping,
  isPrimitive,
  isSequence,
  listOf,
  literalObjectOf,
  mapOf,
  ONLY_NULL,
  objectOf,
  partsOf,
  setOf,
  toAttribute,
} from "./inferred.js";

/**
 * How one of several values is chosen. `try` hands it on as it is, so a string or a number is `any`. A conditional
 * converts it to a type that suits all of them, so a string or a number is a string.
 */
export type Choice = "as-is" | "converted";

/** What is known of a value that is one of `values`. */
export function oneOf(values: readonly Inferred[], choice: Choice): Inferred {
  const typed = values.filter((value) => value !== ONLY_NULL).map(({ type }) => type);
  if (typed.length === 0 && values.length > 0) return ONLY_NULL;
  return { type: commonType(typed, choice), nullable: values.some(({ nullable }) => nullable) };
}

export function commonType(types: readonly Type[], choice: Choice): Type {
  return types.length === 0 ? ANY : types.reduce((a, b) => combine(a, b, choice));
}

/** The type of any element of any of `collections`. */
export function commonElement(collections: readonly Type[], choice: Choice): Type {
  return commonType(
    collections.flatMap((type) => (type.kind === "any" ? type : partsOf(type))),
    choice,
  );
}

// A large table may be indexed from thousands of places.
const elements = new WeakMap<Type, Inferred>();

/** What is known of an element, or an attribute, whose key is not known. */
export function elementOf(collection: Type): Inferred {
  let element = elements.get(collection);
  if (!element) {
    element =
      collection.kind === "object"
        ? oneOf(Array.from(collection.attributes.values(), fromAttribute), "as-is")
        : { type: commonElement([collection], "as-is"), nullable: false };
    elements.set(collection, element);
  }
  return element;
}

function combine(a: Type, b: Type, choice: Choice): Type {
  if (a === b) return a;
  if (isPrimitive(a) || isPrimitive(b) || a.kind === "any" || b.kind === "any") return combineLeaves(a, b, choice);
  if (a.kind === "tuple" && b.kind === "tuple" && a.elements.length === b.elements.length) {
    return { kind: "tuple", elements: a.elements.map((type, i) => combine(type, b.elements[i] ?? ANY, choice)) };
  }
  if (a.kind === "object" && b.kind === "object") {
    const attributes = combineAttributes(a.attributes, b.attributes, choice);
    if (attributes)
      return isLiteralObject(a) || isLiteralObject(b) ? literalObjectOf(attributes) : objectOf(attributes);
  }
  if (isSequence(a) && isSequence(b)) return listOf(commonElement([a, b], choice));
  if (isMapping(a) && isMapping(b)) return mapOf(commonElement([a, b], choice));
  if (!passesAsSet(a, choice) || !passesAsSet(b, choice)) return ANY;
  const set = setOf(commonElement([a, b], choice));
  return choice === "as-is" ? approximately(set) : set;
}

function combineLeaves(a: Type, b: Type, choice: Choice): Type {
  if (a.kind === b.kind) return a;
  const other = a.kind === "string" ? b : b.kind === "string" ? a : undefined;
  // Beside a string, the engine accepts only what it can make a string of.
  return choice === "converted" && other && (isPrimitive(other) || other.kind === "any") ? STRING : ANY;
}

/** Undefined unless both have the same keys. */
function combineAttributes(
  a: ReadonlyMap<string, TypeAttribute>,
  b: ReadonlyMap<string, TypeAttribute>,
  choice: Choice,
): Map<string, TypeAttribute> | undefined {
  if (a.size !== b.size) return undefined;
  const attributes = new Map<string, TypeAttribute>();
  for (const [name, first] of a) {
    const second = b.get(name);
    if (!second) return undefined;
    attributes.set(name, toAttribute(oneOf([fromAttribute(first), fromAttribute(second)], choice)));
  }
  return attributes;
}

function passesAsSet(type: Type, choice: Choice): boolean {
  return type.kind === "set" || (type.kind === "tuple" && (choice === "converted" || type.elements.length === 0));
}
