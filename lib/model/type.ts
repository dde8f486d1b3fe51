import type { Expression } from "./expression.js";

/** A Terraform type or type constraint. */
export type Type =
  | { readonly kind: "string" | "number" | "bool" | "any" }
  | { readonly kind: "list" | "set" | "map"; readonly element: Type }
  | { readonly kind: "tuple"; readonly elements: readonly Type[] }
  | { readonly kind: "object"; readonly attributes: ReadonlyMap<string, TypeAttribute> };

export interface TypeAttribute {
  readonly type: Type;
  readonly optional?: boolean | undefined;
  /** The constant in `optional(type, default)`. */
  readonly default?: Expression | undefined;
  /** The comments on it in a `.tf` file. */
  readonly comments?: readonly string[] | undefined;
}

export const STRING: Type = { kind: "string" };
export const NUMBER: Type = { kind: "number" };
export const BOOL: Type = { kind: "bool" };
export const ANY: Type = { kind: "any" };
