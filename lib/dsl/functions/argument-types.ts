import type { Spread } from "../builders.js";
import type { Expr, SetOf, ValueOf } from "../value-types.js";

// A reference to a collection that may be null is let through, as it is when one reads from it: the compiler cannot
// see the `cond` or `fn.try` that guards it.

/** A list or a tuple. */
export type Sequence = Expr<readonly unknown[] | null> | readonly unknown[];

/** A list, a tuple or a set. */
export type Elements = Expr<readonly unknown[] | SetOf<unknown> | null> | readonly unknown[];

/** A map or an object. The optional members keep lists, sets and other references out. */
export type Mapping =
  | Expr<(object & NotASequence) | null>
  | (Readonly<Record<string, unknown>> & { readonly [K in keyof Expr<unknown>]?: never });

type NotASequence = { readonly [Symbol.iterator]?: never } & { readonly [K in keyof SetOf<unknown>]?: never };

/** An argument that must be `Wanted`, unless nothing is known of its type: the engine takes any value there. */
export type Checked<Given, Wanted> = Given & NoInfer<unknown extends ValueOf<Given> ? unknown : Wanted>;

/** The same, for each of any number of arguments. The last may be a `spread` of `Spreads`. */
export type AllChecked<Given extends readonly unknown[], Wanted, Spreads> = Given &
  NoInfer<{ [K in keyof Given]: unknown extends ArgumentValue<Given[K]> ? unknown : Wanted | Spread<Spreads> }>;

/** The Terraform type of an argument, or of each of those for which a `spread` stands. */
export type ArgumentValue<Given> = Given extends Spread<infer Element> ? Element : ValueOf<Given>;

/** Whatever has a length. */
export type Countable = string | Expr<object | string | null> | readonly unknown[] | Mapping;
