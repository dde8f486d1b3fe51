import type { Expression, ForExpression, Loop, Step, TemplatePart } from "../../model/expression.js";
import { isIdentifier } from "../../model/names.js";
import {
  PRECEDENCE,
  precedenceOf,
  printExpression,
  printSteps,
  printTemplateParts,
  type TextEscape,
} from "../../model/print.js";
import { escapeQuoted } from "../../model/quote.js";
import { isCountable } from "./lines.js";

/** An expression on one line, spaced as `fmt` wants it. */
export function flat(node: Expression): string {
  switch (node.kind) {
    case "template":
      return `"${templateParts(node.parts, escapeQuoted)}"`;
    case "tuple":
      return `[${node.items.map(flat).join(", ")}]`;
    case "object": {
      // `fmt` would align an `=` in the middle of a line with those of the lines around it.
      const entries = node.entries.map(({ key, value }) => `${keyText(key)} : ${flat(value)}`);
      return entries.length === 0 ? "{}" : `{ ${entries.join(", ")} }`;
    }
    case "reference":
      return node.root + stepsText(node.steps);
    case "access":
      return flat(asBase(node.base)) + stepsText(node.steps);
    case "call":
      return `${node.name}(${node.args.map(flat).join(", ")}${node.expandFinal ? "..." : ""})`;
    case "unary":
      return node.operator + flat(asBase(node.operand, true));
    case "binary": {
      const level = PRECEDENCE[node.operator];
      return `${flat(asOperand(node.left, level))} ${node.operator} ${flat(asOperand(node.right, level + 1))}`;
    }
    case "conditional":
      return `${flat(asOperand(node.condition, 1))} ? ${flat(asOperand(node.whenTrue, 1))} : ${flat(node.whenFalse)}`;
    case "for": {
      const inside = forClauses(node, flat).join(" ");
      return node.key ? `{ ${inside} }` : `[${inside}]`;
    }
    case "parentheses":
      return `(${flat(node.inner)})`;
    default:
      return printExpression(node);
  }
}

type Print = (node: Expression) => string;

function parenthesized(inner: Expression): Expression {
  return { kind: "parentheses", inner };
}

export function asOperand(node: Expression, atLeast: number): Expression {
  return precedenceOf(node) < atLeast ? parenthesized(node) : node;
}

/** What can stand before steps without joining them, or after a unary operator. */
export function asBase(node: Expression, unary = false): Expression {
  if (unary) return asOperand(node, precedenceOf(parenthesized(node)));
  return ["call", "tuple", "object", "for", "parentheses"].includes(node.kind) ? node : parenthesized(node);
}

/** After a word, `=>` or `${`, `fmt` takes a minus for a subtraction and would put a space behind it. */
function withoutLeadingMinus(node: Expression): Expression {
  let first = node;
  while (first.kind === "binary" || first.kind === "conditional") {
    first = first.kind === "binary" ? first.left : first.condition;
  }
  const negative = first.kind === "unary" ? first.operator === "-" : first.kind === "number" && first.text[0] === "-";
  return negative ? parenthesized(node) : node;
}

/** `fmt` takes a keyword before a bracket for the name of a function or a list. */
function afterKeyword(keyword: "in" | "if", node: Expression, print: Print): string {
  const text = print(withoutLeadingMinus(node));
  return text[0] === "(" || (text[0] === "[" && keyword === "if") ? keyword + text : `${keyword} ${text}`;
}

function loopHead({ keyName, valueName, collection }: Loop, print: Print): string {
  const names = keyName === undefined ? valueName : `${keyName}, ${valueName}`;
  return `for ${names} ${afterKeyword("in", asOperand(collection, 1), print)}`;
}

/** The head with its colon, the result, and the filter if there is one. */
export function forClauses(node: ForExpression, print: Print): [head: string, result: string, ...filter: string[]] {
  const result = node.key ? `${flat(node.key)} => ${print(withoutLeadingMinus(node.value))}` : print(node.value);
  const filter = node.condition ? [afterKeyword("if", node.condition, print)] : [];
  return [`${loopHead(node, print)} :`, node.group ? `${result}...` : result, ...filter];
}

export function keyText(key: Expression): string {
  if (key.kind === "string") {
    return isIdentifier(key.value) && isCountable(key.value) && key.value !== "for" ? key.value : flat(key);
  }
  return flat(key.kind === "template" || key.kind === "parentheses" ? key : parenthesized(key));
}

export function stepsText(steps: readonly Step[]): string {
  let text = "";
  for (const step of steps) text += step.kind === "index" ? `[${flat(step.key)}]` : printSteps([step]);
  return text;
}

/** The inside of a template, spaced as `fmt` wants it. */
export function templateParts(parts: readonly TemplatePart[], escapeText: TextEscape): string {
  return printTemplateParts(parts, escapeText, (part, section) => {
    if (part.kind === "interpolation") return sequence("$", flat(withoutLeadingMinus(part.value)));
    if (part.kind === "for") return `${sequence("%", loopHead(part, flat))}${section(part.body)}%{endfor}`;
    const otherwise = part.whenFalse.length > 0 ? `%{else}${section(part.whenFalse)}` : "";
    return `${sequence("%", afterKeyword("if", part.condition, flat))}${section(part.whenTrue)}${otherwise}%{endif}`;
  });
}

function sequence(sign: string, inside: string): string {
  return `${sign}{${inside.startsWith("{") ? " " : ""}${inside}${inside.endsWith("}") ? " " : ""}}`;
}
