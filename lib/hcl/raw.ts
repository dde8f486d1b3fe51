import type { Written } from "../model/blocks.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { Expression } from "../model/expression.js";

/**
 * What both syntaxes give the decoder. JSON does not say which properties are blocks, nor what its strings mean, so
 * the decoder tells it as it goes. The native syntax needs neither hint.
 */
export interface RawBody {
  items(layout: Layout, diagnostics: Diagnostic[]): readonly RawItem[];
  /** A look ahead at one argument, for when the layout of the others depends on it. */
  argument(name: string): RawArgument | undefined;
}

/** For a name in a body, the number of labels if it is a block. */
export type Layout = (name: string) => number | "argument" | "unknown";

export type RawItem = RawArgument | RawBlock | RawComment;

export interface RawArgument extends Written {
  readonly kind: "argument";
  readonly name: string;
  readonly json: boolean;
  read(strings: StringRule, diagnostics: Diagnostic[]): Expression;
}

/** What a JSON string is: a template, plain text, or an expression without `${ }` around it. */
export type StringRule = "template" | "literal" | "bare";

export interface RawBlock extends Written {
  readonly kind: "block";
  readonly name: string;
  readonly labels: readonly string[];
  readonly body: RawBody;
}

/** JSON's `"//"` property. */
export interface RawComment {
  readonly kind: "comment";
  readonly name: "//";
  readonly comments: readonly string[];
}

export type Comments = readonly string[] | undefined;

export function joinComments(first: Comments, second: Comments): Comments {
  return first && second ? first.concat(second) : (first ?? second);
}
