import type { Expr, Primitive } from "./value-types.js";

/** Nothing has this type. The compiler names it when a callback returns a key that is not an argument. */
export interface UnknownArgument<Name> {
  readonly unknownArgument: Name;
}

/** Nothing has this type. The compiler prints its sentence when an argument is misused. */
export interface Mistake<Sentence extends string> {
  readonly mistake: Sentence;
}

/** `Given`, with each key that `Wanted` lacks made impossible. TypeScript does not look for such keys in a callback's result. */
export type Exact<Given, Wanted> = unknown extends Wanted
  ? Given
  : Given extends Expr<unknown> | Primitive | bigint | null | undefined | ((...args: never) => unknown)
    ? Given
    : Given extends readonly unknown[]
      ? { [K in keyof Given]: Exact<Given[K], Extract<Wanted, readonly unknown[]>[number]> }
      : ExactObject<Given, Exclude<Wanted, Expr<unknown> | readonly unknown[] | Primitive | bigint | null | undefined>>;

type ExactObject<Given, Wanted> = {
  [K in keyof Given]: K extends keyof Wanted ? Exact<Given[K], Wanted[K]> : UnknownArgument<K>;
};
