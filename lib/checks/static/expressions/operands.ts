import { error } from "../../../model/diagnostic.js";
import type { Binary, Conditional, Expression, Loop, Step, TemplatePart } from "../../../model/expression.js";
import { BOOL, NUMBER, STRING, type Type } from "../../../model/type.js";
import { fit } from "../fit.js";
import { COLLECTIONS, fitKinds } from "../fit-kinds.js";
import { checkSecretText } from "../literal-secret.js";
import { kindsAgree } from "../mismatch.js";
import { behind, fail, inLoop, isCertain, sometimes } from "../spot.js";
import { describe, either } from "../wording.js";
import { checkCall, evaluatedArguments } from "./function-calls.js";
import { checkReference } from "./references.js";
import { atSite, type SiteSpot } from "./site-spot.js";
import { checkSteps } from "./unknown-attribute.js";

const CATCHING: ReadonlySet<string> = new Set(["try", "can", "core::try", "core::can"]);

/** Checks `node` and all that is in it. */
export function checkExpression(spot: SiteSpot, node: Expression): void {
  switch (node.kind) {
    case "string":
      checkSecretText(spot, node.value, spot.location);
      break;
    case "template":
      checkParts(spot, node.parts);
      break;
    case "tuple":
      for (const item of node.items) checkExpression(spot, item);
      break;
    case "object":
      for (const { key, value, location } of node.entries) {
        const entry = atSite(spot, spot.site, location ?? spot.location);
        if (key.kind !== "string") checkOperand(entry, key, STRING, "a key", "an object");
        checkExpression(entry, value);
      }
      break;
    case "reference":
      checkReference(spot, node, node.location ?? spot.location);
      checkKeys(spot, node.steps);
      break;
    case "access":
      checkExpression(spot, node.base);
      checkSteps(spot, node, spot.location);
      checkKeys(spot, node.steps);
      break;
    case "call": {
      checkCall(spot, node, node.location ?? spot.location);
      const inner: SiteSpot = CATCHING.has(node.name) ? { ...spot, reach: "guarded" } : spot;
      for (const argument of evaluatedArguments(node)) checkExpression(inner, argument);
      break;
    }
    case "unary":
      checkOperand(spot, node.operand, node.operator === "!" ? BOOL : NUMBER, "the operand", node.operator);
      break;
    case "binary":
      checkBinary(spot, node);
      break;
    case "conditional":
      checkConditional(spot, node);
      break;
    case "for": {
      let body = checkLoop(spot, node);
      if (node.condition) {
        checkOperand(body, node.condition, BOOL, "the filter", "a loop");
        body = behind(body, node.condition);
      }
      if (node.key) checkOperand(body, node.key, STRING, "a key", "an object");
      checkExpression(body, node.value);
      break;
    }
    case "parentheses":
      checkExpression(spot, node.inner);
      break;
  }
}

function checkOperand(spot: SiteSpot, node: Expression, type: Type, name: string, owner: string, help?: string): void {
  checkExpression(spot, node);
  const location = ((node.kind === "reference" || node.kind === "call") && node.location) || spot.location;
  if (node.kind !== "null") fit(spot, node, { type, name, owner, location, help });
  else fail(spot, error("invalid-value", `${name} of ${owner} cannot be null`, location, { help: "give it a value" }));
}

function checkKeys(spot: SiteSpot, steps: readonly Step[]): void {
  for (const step of steps) if (step.kind === "index") checkExpression(spot, step.key);
}

function checkBinary(spot: SiteSpot, { operator, left, right }: Binary): void {
  if (operator === "==" || operator === "!=") {
    checkExpression(spot, left);
    checkExpression(spot, right);
    return;
  }
  const logical = operator === "&&" || operator === "||";
  const joins = operator === "+" && (left.kind === "string" || right.kind === "string");
  const help = joins ? `to join strings, use ${either(spot.module, "tpl", "a template")}` : undefined;
  checkOperand(spot, left, logical ? BOOL : NUMBER, "an operand", operator, help);
  checkOperand(logical ? behind(spot, left) : spot, right, logical ? BOOL : NUMBER, "an operand", operator, help);
}

function checkConditional(spot: SiteSpot, { condition, whenTrue, whenFalse }: Conditional): void {
  checkOperand(spot, condition, BOOL, "the test", "a conditional");
  const branch = behind(spot, condition);
  checkExpression(branch, whenTrue);
  checkExpression(branch, whenFalse);
  const a = spot.scope.infer(whenTrue);
  const b = spot.scope.infer(whenFalse);
  if (kindsAgree(a.type, b.type)) return;
  // A branch that is null, or that fails, has no type, and then the other one decides.
  const plain = [whenTrue, whenFalse].every((node) => !("steps" in node) || node.steps.every(isAttribute));
  const certain = plain && !a.nullable && !b.nullable && isCertain(spot, whenFalse);
  const message = `one branch of this conditional is ${describe(a.type)}, and the other is ${describe(b.type)}`;
  const help = "give both the same type; null suits any";
  fail(certain ? spot : sometimes(branch), error("invalid-value", message, spot.location, { help }), whenTrue);
}

function isAttribute({ kind }: Step): boolean {
  return kind === "attribute";
}

function checkLoop(spot: SiteSpot, loop: Loop): SiteSpot {
  checkExpression(spot, loop.collection);
  fitKinds(spot, loop.collection, COLLECTIONS, { name: "the collection", owner: "a loop", location: spot.location });
  return inLoop(spot, loop);
}

function checkParts(spot: SiteSpot, parts: readonly TemplatePart[]): void {
  for (const part of parts) {
    if (part.kind === "text") checkSecretText(spot, part.text, spot.location);
    else if (part.kind === "interpolation") checkOperand(spot, part.value, STRING, "a part", "a template");
    else if (part.kind === "for") checkParts(checkLoop(spot, part), part.body);
    else {
      checkOperand(spot, part.condition, BOOL, "the test", "a conditional");
      const branch = behind(spot, part.condition);
      checkParts(branch, part.whenTrue);
      checkParts(branch, part.whenFalse);
    }
  }
}
