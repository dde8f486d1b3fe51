import type { TypeConstraint } from "../type-constraints.js";
import type { ElementOf, Expr, Input, Primitive, Ref, SetOf, ValueOf } from "../value-types.js";
import type { ArgumentValue, Checked, Elements, Mapping } from "./argument-types.js";
import type { Converted, Match, Present, Unified } from "./result-types.js";

type Element<Given> = Unified<ElementOf<ValueOf<Given>>>;

/** The functions that choose, convert, mark or parse a value, and whose metadata leaves their types open. */
export interface ValueFunctions {
  /** A salted bcrypt hash, which differs in every run. The cost is 10 unless given. */
  bcrypt(str: Input<string>, cost?: Input<number>): Expr<string>;
  /** The first argument that is neither null nor an empty string. So the result is never null. */
  coalesce<Given extends readonly unknown[]>(...values: Given): Ref<Unified<Present<ArgumentValue<Given[number]>>>>;
  /** A value converted to a type: `fn.convert(ports, t.set(t.number))`. Terraform only. */
  convert<Value>(value: unknown, type: TypeConstraint<Value, unknown>): Ref<Value>;
  /** The rows of a CSV text, each as a map from the names in its first line. */
  csvdecode(text: Input<string>): Ref<Record<string, string>[]>;
  /** A value with null in place of its ephemeral parts, so that it may be stored. */
  ephemeralasnull<Value>(value: Value): Ref<ValueOf<Value> | null>;
  /** A value without its sensitive mark, so that plans print it. */
  nonsensitive<Value>(value: Value): Ref<ValueOf<Value>>;
  /** The whole number that digits stand for in a base from 2 to 62. */
  parseint(digits: Input<string>, base: Input<number>): Expr<number>;
  /** The first match: its text, or else its groups as a list, or as a map if they have names. None is an error. */
  regex<Pattern extends Input<string>>(pattern: Pattern, text: Input<string>): Ref<Match<Pattern>>;
  /** Every match, each as `regex` gives it. */
  regexall<Pattern extends Input<string>>(pattern: Pattern, text: Input<string>): Ref<Match<Pattern>[]>;
  /** A value marked so that plans do not print it. The state still holds it. */
  sensitive<Value>(value: Value): Ref<ValueOf<Value>>;
  /** Renders a template file. `templateFile` does so too, and also copies the file beside the output. */
  templatefile<Variables>(path: Input<string>, variables: Checked<Variables, Mapping>): Expr<string>;
  /** Renders the template that a variable, a local or an attribute holds. */
  templatestring<Variables>(template: Expr<string>, variables: Checked<Variables, Mapping>): Expr<string>;
  /** `"true"` or `"false"` as a boolean. Null stays null. */
  tobool<Value>(value: Checked<Value, Input<string | boolean | null>>): Expr<Converted<ValueOf<Value>, boolean>>;
  /** A set or a tuple as a list, in which all elements have one type. */
  tolist<Value>(value: Checked<Value, Elements | null>): Ref<Converted<ValueOf<Value>, Element<Value>[]>>;
  /** An object as a map, in which all elements have one type. */
  tomap<Value>(value: Checked<Value, Mapping | null>): Ref<Converted<ValueOf<Value>, Record<string, Element<Value>>>>;
  /** Decimal digits as a number. Null stays null. */
  tonumber<Value>(value: Checked<Value, Input<string | number | null>>): Expr<Converted<ValueOf<Value>, number>>;
  /** A list as a set, which has neither order nor repeats. */
  toset<Value>(value: Checked<Value, Elements | null>): Expr<Converted<ValueOf<Value>, SetOf<Element<Value>>>>;
  /** A number or a boolean as a string. Null stays null. */
  tostring<Value>(value: Checked<Value, Input<Primitive | null>>): Expr<Converted<ValueOf<Value>, string>>;
  /** The first argument that evaluates without an error. */
  try<Given extends readonly unknown[]>(...attempts: Given): Ref<ValueOf<Given[number]>>;
}
