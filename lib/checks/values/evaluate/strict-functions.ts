import { posix } from "node:path";
import { ANY, BOOL, NUMBER, STRING, type Type } from "../../../model/type.js";
import {
  blur,
  constant,
  deepTraits,
  type Estimate,
  opaque,
  ownTraits,
  type Primitive,
  sequence,
  unknown,
  withMarks,
} from "../estimate/estimate.js";
import { asBool, asNumber, asString, isNull, isText } from "../estimate/inspect.js";
import { itemsOf } from "../estimate/parts.js";
import { DOUBTFUL, doubted } from "../estimate/traits.js";
import type { Frame } from "./frame.js";
import { areEqual } from "./operators.js";

/** A function whose result is unknown if an argument is, and has the marks of every part of every argument. */
interface Strict {
  readonly returns: Type;
  /** An unknown part of an argument is enough to make the result unknown. */
  readonly whole: boolean;
}

const LIST: Type = { kind: "list", element: ANY };
const STRINGS: Type = { kind: "list", element: STRING };

const STRICT = new Map<string, Strict>([
  ...group(STRING, true, "abspath base64decode base64encode base64gzip base64sha256 base64sha512 basename chomp"),
  ...group(STRING, true, "cidrhost cidrnetmask cidrsubnet dirname format formatdate indent join jsonencode lower md5"),
  ...group(STRING, true, "pathexpand replace sha1 sha256 sha512 strrev substr textdecodebase64 textencodebase64"),
  ...group(STRING, true, "timeadd title trim trimprefix trimspace trimsuffix upper urlencode uuidv5 yamlencode"),
  ...group(STRING, true, "file filebase64 filebase64sha256 filebase64sha512 filemd5 filesha1 filesha256 filesha512"),
  ...group(NUMBER, true, "abs ceil floor log max min parseint pow signum sum timecmp"),
  ...group(BOOL, true, "endswith fileexists"),
  ...group(BOOL, false, "alltrue anytrue contains"),
  ...group(STRINGS, true, "cidrsubnets compact split"),
  ...group(LIST, true, "distinct range regexall"),
  ...group({ kind: "set", element: STRING }, true, "fileset"),
  ...group({ kind: "map", element: STRINGS }, true, "transpose"),
  ...group(ANY, true, "csvdecode jsondecode regex yamldecode"),
]);

/** The engine may know how an unknown result of these starts. */
const PREFIXED = new Set(["format", "jsonencode"]);

function group(returns: Type, whole: boolean, names: string): [string, Strict][] {
  return names.split(" ").map((name) => [name, { returns, whole }]);
}

/** Also stands in for every function that we do not follow. */
export function callStrict(name: string, args: readonly Estimate[], frame: Frame): Estimate {
  const strict = STRICT.get(name);
  if (!strict) {
    // A template can call any function, and a provider's function can return anything.
    const free = name.includes("::") || name.startsWith("template");
    const traits = deepTraits(args);
    if (name !== "templatefile") return withMarks(blur(args), free ? { maybeUnknown: true } : doubted(traits));
    return withMarks(blur(args), traits.maybeSensitive ? DOUBTFUL : { maybeUnknown: true });
  }
  const traits = deepTraits(args);
  const why = strict.whole ? traits.unknown : ownTraits(args).unknown;
  if (why) {
    const decoded = name === "jsondecode" || name === "yamldecode";
    const prefixed =
      PREFIXED.has(name) ||
      (decoded && args.some(({ shape }) => "refinement" in shape && shape.refinement === "other"));
    return withMarks(unknown(why, strict.returns, prefixed ? "other" : decoded ? "untyped" : "not-null"), traits);
  }
  const affordable = frame.afford(args.reduce((sum, { size }) => sum + size, 0));
  return withMarks((affordable ? fold(name, args) : undefined) ?? opaque(strict.returns), traits);
}

/** The functions that commonly stand between constants and a count, a key or a path. */
function fold(name: string, args: readonly Estimate[]): Estimate | undefined {
  const [first, second] = args;
  if (!first) return undefined;
  const text = asString(first);
  const ascii = text !== undefined && /^[ -~]*$/.test(text) ? text : undefined;
  switch (name) {
    case "lower":
      return optional(ascii?.toLowerCase());
    case "upper":
      return optional(ascii?.toUpperCase());
    case "trimspace":
      return optional(ascii?.trim());
    case "basename":
      return optional(ascii && /^[\w./-]*\w$/.test(ascii) ? posix.basename(ascii) : undefined);
    case "format": {
      const values = all(args.slice(1), asString);
      const pieces = text?.split("%s");
      if (!values || pieces?.length !== values.length + 1 || pieces.some((piece) => piece.includes("%")))
        return undefined;
      return constant(pieces.map((piece, position) => piece + (values[position] ?? "")).join(""));
    }
    case "join":
      return args.length === 2 && text !== undefined
        ? optional(all(second && itemsOf(second), asString)?.join(text))
        : undefined;
    case "split": {
      const pieces = text && second ? asString(second)?.split(text) : undefined;
      return pieces && sequence("list", pieces.map(constant));
    }
    case "compact": {
      const texts = all(
        itemsOf(first)?.filter((item) => !isNull(item)),
        asString,
      );
      return texts && sequence("list", texts.filter((item) => item !== "").map(constant));
    }
    case "distinct": {
      const items = itemsOf(first);
      const texts = items?.every(isText) ? all(items, asString) : undefined;
      return texts && sequence("list", [...new Set(texts)].map(constant));
    }
    case "contains": {
      const matches = second && all(itemsOf(first), (item) => areEqual(item, second));
      return optional(second && !isNull(second) ? matches?.includes(true) : undefined);
    }
    case "alltrue":
      return optional(all(itemsOf(first), asBool)?.every(Boolean));
    case "anytrue":
      return optional(all(itemsOf(first), asBool)?.some(Boolean));
    case "max":
    case "min":
      return optional(all(args, asNumber)?.reduce((a, b) => Math[name](a, b)));
    case "range": {
      const length = args.length === 1 ? asNumber(first) : undefined;
      if (length === undefined || !Number.isInteger(length) || length < 0 || length > 1024) return undefined;
      return sequence(
        "list",
        Array.from({ length }, (_, position) => constant(position)),
      );
    }
    default:
      return undefined;
  }
}

function optional(value: Primitive | undefined): Estimate | undefined {
  return value === undefined ? undefined : constant(value);
}

/** Undefined unless `read` can tell for every value. */
export function all<T>(
  values: readonly Estimate[] | undefined,
  read: (value: Estimate) => T | undefined,
): T[] | undefined {
  const results = values?.map(read);
  return results?.every((result): result is T => result !== undefined) ? results : undefined;
}
