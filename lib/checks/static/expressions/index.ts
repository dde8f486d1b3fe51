import { forEachSite, type Site } from "../../../graph/index.js";
import type { Body } from "../../../model/blocks.js";
import { BOOL, NUMBER, STRING, type Type } from "../../../model/type.js";
import { fit } from "../fit.js";
import { COLLECTIONS, fitKinds } from "../fit-kinds.js";
import { inDynamicBlock, type Spot, sometimes } from "../spot.js";
import { checkExpression } from "./operands.js";
import { atSite, type SiteSpot } from "./site-spot.js";

/** Checks the references, calls and operands in every expression of a declaration. */
export function checkExpressions(spot: Spot): void {
  const { kind, declaration } = spot.holder;
  if (kind === "provider" && !spot.survey.context.graph.usesProvider(declaration)) return;
  const body = kind === "resource" || kind === "provider" ? declaration.body : undefined;
  const hasBlocks = body !== undefined && body.blocks.length > 0;
  if (hasBlocks) checkBody(spot, body);
  forEachSite(spot.holder, (site) => {
    if (hasBlocks && site.role === "argument") return;
    // The rest of `lifecycle` is for actions, and holds keywords that only look like references.
    if (site.role === "lifecycle" && site.name !== "enabled") return;
    const here = atSite(site.role === "assertion" ? sometimes(spot) : spot, site);
    checkExpression(here, site.value);
    const type = typeOf(site);
    if (type) fit(here, site.value, { type, name: site.name, location: site.location });
  });
}

/** Unlike `forEachSite`, this gives the iterators of dynamic blocks their types. */
function checkBody(spot: Spot, { arguments: values, blocks }: Body): void {
  for (const { name, value, location } of values) checkExpression(atSite(spot, inArgument(name, location)), value);
  for (const block of blocks) {
    let inner = spot;
    if (block.kind === "dynamic") {
      const { value, location } = block.forEach;
      checkExpression(atSite(spot, inArgument(block.name, location)), value);
      fitKinds(spot, value, COLLECTIONS, { name: "for_each", owner: `the dynamic block ${block.name}`, location });
      inner = inDynamicBlock(spot, block);
      for (const label of block.labels) checkExpression(atSite(inner, inArgument(block.name, block.location)), label);
    }
    checkBody(inner, block.body);
  }
}

function inArgument(name: string, location: Site["location"]): SiteSpot["site"] {
  return { role: "argument", name, location, provisioner: undefined };
}

/** The type that the language itself demands there. */
function typeOf({ role, name }: Site): Type | undefined {
  switch (role) {
    case "count":
      return NUMBER;
    case "lifecycle":
      return BOOL;
    case "validation":
    case "precondition":
    case "postcondition":
    case "assertion":
      return name === "condition" ? BOOL : STRING;
    default:
      return undefined;
  }
}
