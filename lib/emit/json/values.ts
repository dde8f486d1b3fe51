import { type Expression, stringLiteral, type Template } from "../../model/expression.js";
import { printExpression, printTemplateParts } from "../../model/print.js";
import { escapeTemplate } from "../../model/quote.js";
import { Digits, type Json, type JsonObject } from "./document.js";

/**
 * What defeats escaping in a JSON template, all without an error: the engine drops a leading U+FEFF, and stops
 * looking for sequences after a carriage return without a line feed.
 */
const UNESCAPABLE = /^\ufeff|\r(?!\n)/;

/** An expression where the engine reads strings, and the keys of objects, as templates. */
export function templateValue(node: Expression): Json {
  switch (node.kind) {
    case "string":
      return templateText(node.value);
    case "template":
      return templateOf(node);
    case "tuple":
      return node.items.map(templateValue);
    case "object": {
      const object: JsonObject = new Map();
      for (const { key, value } of node.entries) {
        const name = key.kind === "string" ? templateText(key.value) : undefined;
        // Between braces the last of two equal keys wins, which in JSON is an error.
        if (name === undefined || object.has(name)) return interpolated(node);
        object.set(name, templateValue(value));
      }
      return object;
    }
    default:
      return scalar(node) ?? (node.kind === "null" ? null : interpolated(node));
  }
}

export function templateText(text: string): string {
  return UNESCAPABLE.test(text) ? interpolated(stringLiteral(text)) : escapeTemplate(text);
}

/** A constant where the engine reads strings as they are, such as a variable's default. */
export function literalValue(node: Expression): Json {
  if (node.kind === "string") return node.value;
  if (node.kind === "tuple") return node.items.map(literalValue);
  if (node.kind !== "object") return scalar(node) ?? null;
  return new Map(node.entries.map(({ key, value }) => [literalValue(key) as string, literalValue(value)]));
}

function scalar(node: Expression): Json | undefined {
  return node.kind === "number" ? new Digits(node.text) : node.kind === "bool" ? node.value : undefined;
}

function templateOf(node: Template): string {
  let escapable = true;
  const text = printTemplateParts(node.parts, (piece, beforeSequence) => {
    // A final `$` or `%` could join the sequence after it into an escape.
    if (UNESCAPABLE.test(piece) || (beforeSequence && /[$%]$/.test(piece))) escapable = false;
    return escapeTemplate(piece);
  });
  return escapable ? text : interpolated(node);
}

/** Quoted strings have escapes for everything, so this form can hold any expression. */
function interpolated(node: Expression): string {
  return `\${${printExpression(node)}}`;
}
