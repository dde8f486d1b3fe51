import type { Spread } from "../builders.js";
import type { ElementOf, SetOf } from "../value-types.js";
import type { ArgumentValue } from "./argument-types.js";

/** `T` without null. Unlike `NonNullable`, it leaves `unknown` as it is. */
export type Present<T> = Exclude<T, null | undefined>;

/** `To`, which is null where `From` is. */
export type Converted<From, To> = unknown extends From ? To : To | Extract<From, null>;

/** Where Terraform needs one type for several values, a string among numbers and booleans makes them all strings. */
export type Unified<T> = unknown extends T ? T : string extends T ? Exclude<T, number | boolean> : T;

/** An element of any of the arguments. */
export type ElementOfAny<Given extends readonly unknown[]> = ElementOf<ArgumentValue<Given[number]>>;

/** What is left of `T` when every level of lists and sets is taken off. */
export type Leaf<T> = unknown extends T
  ? unknown
  : T extends readonly unknown[] | SetOf<unknown>
    ? Leaf<ElementOf<T>>
    : T;

/** The member of a map or object under `Key`, or `Default` where that may be missing. */
export type LookedUp<T, Key, Default> = unknown extends T
  ? unknown
  : T extends object
    ? string extends keyof T
      ? ElementOf<T> | Default
      : Key extends keyof T
        ? ElementOf<Pick<T, Key>>
        : Key extends string
          ? string extends Key
            ? ElementOf<T> | Default
            : Default
          : ElementOf<T> | Default
    : never;

/** An object where all the keys are known, else a map. */
export type Merged<Given extends readonly unknown[]> =
  unknown extends ArgumentValue<Given[number]>
    ? Readonly<Record<string, unknown>>
    : HasOpenKeys<Given> extends true
      ? Readonly<Record<string, ElementOfAny<Given>>>
      : MergedObjects<Given, Record<never, never>>;

type HasOpenKeys<Given extends readonly unknown[]> = number extends Given["length"]
  ? true
  : string extends AnyKey<ArgumentValue<Given[number]>>
    ? true
    : [Extract<Given[number], Spread<unknown>>] extends [never]
      ? false
      : true;

type MergedObjects<Given, Result> = Given extends readonly [infer First, ...infer Rest]
  ? MergedObjects<Rest, Overlay<Result, ArgumentValue<First>>>
  : { readonly [K in keyof Result]: Result[K] };

/** `Over` may be null or one of several objects. Taking those together keeps the result from doubling at each step. */
type Overlay<Under, Over> = {
  [K in SureKey<Under> | SureKey<Over>]: MemberAfter<Under, Over, K>;
} & {
  [K in Exclude<keyof Under | AnyKey<Over>, SureKey<Under> | SureKey<Over>>]?: MemberAfter<Under, Over, K>;
};

type MemberAfter<Under, Over, K> = Member<Over, K> | (K extends SureKey<Over> ? never : Member<Under, K>);
type Member<T, K> = T extends object ? (K extends keyof T ? Exclude<T[K], undefined> : never) : never;
type AnyKey<T> = T extends object ? keyof T : never;
type SureKey<T> = { [K in AnyKey<T>]: [T] extends [Record<K, unknown>] ? K : never }[AnyKey<T>] & PropertyKey;

/** Every way to take one element from each argument: a set if one of them is a set, else a list. */
export type Product<Given extends readonly unknown[]> = [Extract<Given[number], Spread<unknown>>] extends [never]
  ? Combinations<Given, { readonly [K in keyof Given]: Unified<ElementOf<ArgumentValue<Given[K]>>> }>
  : Combinations<Given, readonly ElementOfAny<Given>[]>;

type Combinations<Given extends readonly unknown[], Combination> =
  unknown extends ArgumentValue<Given[number]>
    ? readonly Combination[] | SetOf<Combination>
    : [Extract<ArgumentValue<Given[number]>, SetOf<unknown>>] extends [never]
      ? readonly Combination[]
      : SetOf<Combination>;

/** What a match of `Pattern` yields: the text, a list of its groups, or a map of its named groups. */
export type Match<Pattern> = Pattern extends string
  ? string extends Pattern
    ? unknown
    : MatchOf<WithoutEscapes<Pattern>>
  : unknown;

type WithoutEscapes<Pattern, Done extends string = ""> = Pattern extends `${infer Head}\\${infer _}${infer Tail}`
  ? WithoutEscapes<Tail, `${Done}${Head}.`>
  : `${Done}${Pattern & string}`;

/** A parenthesis after an open bracket may be a member of a character class, so nothing is claimed there. */
type MatchOf<Pattern> = Pattern extends `${infer Head}(${infer Tail}`
  ? InClass<Head> extends true
    ? unknown
    : Tail extends `?P<${string}` | `?<${string}`
      ? Readonly<Record<string, string>>
      : Tail extends `?${string}`
        ? MatchOf<Tail>
        : readonly string[]
  : string;

type InClass<Text> = Text extends `${string}[${infer Inside}`
  ? Inside extends `${infer _}${string}]${infer After}`
    ? Inside extends `${string}[:${string}` | `^]${string}`
      ? true
      : InClass<After>
    : true
  : false;
