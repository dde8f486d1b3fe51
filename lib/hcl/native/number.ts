import type { NumberLiteral } from "../../model/expression.js";
import { syntaxFailure } from "../failure.js";
import type { Scanner } from "./scanner.js";

const PARTS = /^(\d+)(?:\.(\d*))?([eE][+-]?\d+)?$/;

/** The number that starts here, respelled for JSON, which has no `007` and no `1.e2`. */
export function readNumber(scanner: Scanner): NumberLiteral {
  const start = scanner.offset;
  const written = scanner.digits() ?? "";
  const parts = PARTS.exec(written);
  if (!parts) throw syntaxFailure(`expected a number, found \`${written}\``, scanner.place(start));
  const [, whole = "", fraction, exponent = ""] = parts;
  // The engine keeps an exponent in 32 bits, and reads that of a zero into 64.
  const bits = /[1-9]/.test(whole + (fraction ?? "")) ? 31 : 63;
  if (Math.abs(Number(exponent.slice(1))) >= 2 ** bits) {
    throw syntaxFailure(`expected a number with a smaller exponent, found \`${written}\``, scanner.place(start));
  }
  return { kind: "number", text: `${whole.replace(/^0+(?=\d)/, "")}${fraction ? `.${fraction}` : ""}${exponent}` };
}
