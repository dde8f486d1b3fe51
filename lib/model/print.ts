import type { BinaryOperator, Expression, ForExpression, Loop, Step, TemplatePart } from "./expression.js";
import { isIdentifier } from "./names.js";
import { escapeQuoted, quote } from "./quote.js";
import type { Type, TypeAttribute } from "./type.js";

/** How tightly each operator binds. All group to the left. */
export const PRECEDENCE: Readonly<Record<BinaryOperator, number>> = {
  "||": 1,
  "&&": 2,
  "==": 3,
  "!=": 3,
  "<": 4,
  "<=": 4,
  ">": 4,
  ">=": 4,
  "+": 5,
  "-": 5,
  "*": 6,
  "/": 6,
  "%": 6,
};
const UNARY = 7;
const PRIMARY = 8;

/** An expression in HCL's syntax, on one line. */
export function printExpression(node: Expression): string {
  switch (node.kind) {
    case "string":
      return quote(node.value);
    case "number":
      return node.text;
    case "bool":
      return String(node.value);
    case "null":
      return "null";
    case "template":
      return `"${printTemplateParts(node.parts, escapeQuoted)}"`;
    case "tuple":
      return `[${node.items.map(printExpression).join(", ")}]`;
    case "object": {
      const entries = node.entries.map(({ key, value }) => `${printKey(key)} = ${printExpression(value)}`);
      return entries.length === 0 ? "{}" : `{ ${entries.join(", ")} }`;
    }
    case "reference":
      return node.root + printSteps(node.steps);
    case "access": {
      // Without parentheses, these steps would join the base's own, or its digits.
      const joins = node.base.kind === "reference" || node.base.kind === "access" || node.base.kind === "number";
      return printOperand(node.base, joins ? PRIMARY + 1 : PRIMARY) + printSteps(node.steps);
    }
    case "call":
      return `${node.name}(${node.args.map(printExpression).join(", ")}${node.expandFinal ? " ..." : ""})`;
    case "unary":
      return node.operator + printOperand(node.operand, PRIMARY);
    case "binary": {
      const level = PRECEDENCE[node.operator];
      return `${printOperand(node.left, level)} ${node.operator} ${printOperand(node.right, level + 1)}`;
    }
    case "conditional":
      return `${printOperand(node.condition, 1)} ? ${printOperand(node.whenTrue, 1)} : ${printExpression(node.whenFalse)}`;
    case "for":
      return printFor(node);
    case "parentheses":
      return `(${printExpression(node.inner)})`;
    case "invalid":
      return "<invalid>";
  }
}

export function printSteps(steps: readonly Step[]): string {
  let text = "";
  for (const step of steps) {
    if (step.kind === "splat") text += "[*]";
    else if (step.kind === "index") text += `[${printExpression(step.key)}]`;
    else text += isIdentifier(step.name) ? `.${step.name}` : `[${quote(step.name)}]`;
  }
  return text;
}

/** Escapes one run of text; `beforeSequence` says that `${` or `%{` follows it directly. */
export type TextEscape = (text: string, beforeSequence: boolean) => string;

/** Prints an interpolation or a directive. `section` prints the parts within a directive. */
export type SequencePrinter = (
  part: Exclude<TemplatePart, { kind: "text" }>,
  section: (parts: readonly TemplatePart[]) => string,
) => string;

/** The inside of a template. Adjacent texts are escaped as one, since `$` and `{` may meet between them. */
export function printTemplateParts(
  parts: readonly TemplatePart[],
  escapeText: TextEscape,
  printOne: SequencePrinter = printSequence,
  nested = false,
): string {
  const section = (inner: readonly TemplatePart[]): string => printTemplateParts(inner, escapeText, printOne, true);
  let printed = "";
  let pending = "";
  for (const part of parts) {
    if (part.kind === "text") {
      pending += part.text;
      continue;
    }
    printed += escapeText(pending, true) + printOne(part, section);
    pending = "";
  }
  return printed + escapeText(pending, nested);
}

const printSequence: SequencePrinter = (part, section) => {
  if (part.kind === "interpolation") return `\${${printExpression(part.value)}}`;
  if (part.kind === "for") return `%{ ${printLoop(part)} }${section(part.body)}%{ endfor }`;
  const otherwise = part.whenFalse.length > 0 ? `%{ else }${section(part.whenFalse)}` : "";
  return `%{ if ${printExpression(part.condition)} }${section(part.whenTrue)}${otherwise}%{ endif }`;
};

/** A type as a variable's `type` takes it. */
export function printType(type: Type): string {
  switch (type.kind) {
    case "list":
    case "set":
    case "map":
      return `${type.kind}(${printType(type.element)})`;
    case "tuple":
      return `tuple([${type.elements.map(printType).join(", ")}])`;
    case "object": {
      // A leading `for` would start a loop, and a type's keys cannot be quoted.
      const sorted = [...type.attributes].sort(([a], [b]) => Number(a === "for") - Number(b === "for"));
      const attributes = sorted.map(([name, attribute]) => `${name} = ${printTypeAttribute(attribute)}`);
      return attributes.length === 0 ? "object({})" : `object({ ${attributes.join(", ")} })`;
    }
    default:
      return type.kind;
  }
}

function printTypeAttribute({ type, optional, default: fallback }: TypeAttribute): string {
  if (!optional) return printType(type);
  return `optional(${printType(type)}${fallback ? `, ${printExpression(fallback)}` : ""})`;
}

function printKey(key: Expression): string {
  const bare = key.kind === "string" || key.kind === "template" || key.kind === "parentheses";
  return bare ? printExpression(key) : `(${printExpression(key)})`;
}

function printLoop({ keyName, valueName, collection }: Loop): string {
  return `for ${keyName === undefined ? "" : `${keyName}, `}${valueName} in ${printOperand(collection, 1)}`;
}

function printFor(node: ForExpression): string {
  const value = printExpression(node.value) + (node.group ? " ..." : "");
  const filter = node.condition ? ` if ${printExpression(node.condition)}` : "";
  if (!node.key) return `[${printLoop(node)} : ${value}${filter}]`;
  return `{ ${printLoop(node)} : ${printExpression(node.key)} => ${value}${filter} }`;
}

function printOperand(node: Expression, atLeast: number): string {
  return precedenceOf(node) < atLeast ? `(${printExpression(node)})` : printExpression(node);
}

/** How tightly an expression holds together; an operand that is looser than its operator needs parentheses. */
export function precedenceOf(node: Expression): number {
  if (node.kind === "conditional") return 0;
  if (node.kind === "binary") return PRECEDENCE[node.operator];
  return node.kind === "unary" || (node.kind === "number" && node.text.startsWith("-")) ? UNARY : PRIMARY;
}
