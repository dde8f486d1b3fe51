import { resolveReference, type Target } from "../../../graph/index.js";
import type { Reference } from "../../../model/expression.js";
import type { Place } from "../../../model/location.js";
import { checkDependency, checkTrigger } from "./address-entries.js";
import { breaksDestroyRule } from "./destroy-reference.js";
import { isInvalidContext, isInvalidRead, reportMalformed } from "./invalid-reference.js";
import { lacksInstanceKey } from "./missing-instance-key.js";
import type { SiteSpot } from "./site-spot.js";
import { reportUndeclared } from "./undeclared-reference.js";
import { checkSteps } from "./unknown-attribute.js";

/** Reports the first thing that is wrong with a reference. Each test below reports what it finds. */
export function checkReference(spot: SiteSpot, reference: Reference, location: Place): void {
  const target = spot.scope.isLoopVariable(reference.root) ? undefined : resolveReference(spot.module, reference);
  if (!target) checkSteps(spot, reference, location);
  else if (target.kind === "malformed") reportMalformed(spot, reference, location);
  else if (breaksDestroyRule(spot, reference, target, location)) return;
  else if (target.kind === "undeclared") reportUndeclared(spot, reference, target, location);
  else checkDeclared(spot, reference, target, location);
}

function checkDeclared(spot: SiteSpot, reference: Reference, target: Target, location: Place): void {
  const { role } = spot.site;
  if (target.kind === "context" && isInvalidContext(spot, reference, location)) return;
  if (isInvalidRead(spot, reference, target, location)) return;
  if (role === "replace_triggered_by" && !checkTrigger(spot, reference, target, location)) return;
  if (role === "depends_on") checkDependency(spot, reference, target, location);
  else if (!lacksInstanceKey(spot, reference, target, location)) checkSteps(spot, reference, location, target);
}
