import type { Diagnostic } from "../../model/diagnostic.js";
import { type Expression, INVALID } from "../../model/expression.js";
import { attempt } from "../failure.js";
import type { Source } from "../source.js";
import { Parser } from "./expression.js";
import { END, type Scanner } from "./scanner.js";
import { readBareTemplate } from "./template.js";

/** Text that is one expression. `depth` counts the levels that enclose it already. */
export function expressionIn(source: Source, diagnostics: Diagnostic[], depth = 0): Expression {
  return attempt(() => readWhole(new Parser(source, depth)), diagnostics) ?? INVALID;
}

/** Text that is one template. */
export function templateIn(source: Source, diagnostics: Diagnostic[], depth = 0): Expression {
  return attempt(() => readBareTemplate(new Parser(source, depth + 1)), diagnostics) ?? INVALID;
}

function readWhole(scanner: Scanner): Expression {
  const expression = scanner.expression();
  if (scanner.peek() !== END) throw scanner.expected("an operator or the end of the expression");
  return expression;
}
