import { FUNCTION_TABLE } from "./function-table.js";
import type { Engine } from "./module.js";
import type { Type } from "./type.js";

export interface FunctionParameter {
  readonly name: string;
  readonly type: Type;
  /** Takes null. `try` and `can` do as well, though their metadata does not say so. */
  readonly nullable?: true;
}

/** What the engines' metadata says about a function. Where they disagree on a type, it is `any`. */
export interface FunctionSignature {
  readonly parameters: readonly FunctionParameter[];
  /** Any number of further arguments. Some functions (`lookup`, `range`, `max`) set limits that the metadata omits. */
  readonly variadic?: FunctionParameter;
  readonly result: Type;
  readonly engines: readonly Engine[];
  /** Belongs to the built-in provider, and so is called as `provider::terraform::NAME`. */
  readonly inProvider?: true;
}

/** Every function that needs no installed provider, by its name without a namespace. */
export const FUNCTIONS: ReadonlyMap<string, FunctionSignature> = new Map(Object.entries(FUNCTION_TABLE));

/** The function that a call of `name` or `core::name` means. A provider's function is not found. */
export function findFunction(name: string): FunctionSignature | undefined {
  const signature = FUNCTIONS.get(name.startsWith("core::") ? name.slice("core::".length) : name);
  return signature?.inProvider ? undefined : signature;
}
