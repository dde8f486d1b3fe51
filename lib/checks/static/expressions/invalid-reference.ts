import { attributeName, literalIndex, namesIn, type Target } from "../../../graph/index.js";
import { error } from "../../../model/diagnostic.js";
import { literalKey, type Reference } from "../../../model/expression.js";
import type { Place } from "../../../model/location.js";
import { isIdentifier, resourceAddress } from "../../../model/names.js";
import { printExpression } from "../../../model/print.js";
import { refuseReference } from "../spot.js";
import { choices, either, nameOf, spell, upTo } from "../wording.js";
import type { SiteSpot } from "./site-spot.js";
import { declaredElsewhere } from "./undeclared-reference.js";

const ATTRIBUTES: Readonly<Record<string, readonly string[]>> = {
  count: ["index"],
  each: ["key", "value"],
  path: ["module", "root", "cwd"],
  terraform: ["workspace", "applying"],
  tofu: ["workspace", "applying"],
};

const FORMS: ReadonlyMap<string, string> = new Map([
  ["var", "var.NAME"],
  ["local", "local.NAME"],
  ["module", "module.NAME"],
  ["data", "data.TYPE.NAME"],
  ["ephemeral", "ephemeral.TYPE.NAME"],
  ["resource", "resource.TYPE.NAME"],
]);

export function reportMalformed(spot: SiteSpot, reference: Reference, location: Place): void {
  const { root, steps } = reference;
  const form = FORMS.get(root);
  const meant = declaredElsewhere(namesIn(spot.module), root);
  const fallback = steps.length === 0 ? "if it is meant as text, put it in quotes" : "write a resource as TYPE.NAME";
  const help = form ? `write ${form}, with the name itself after the dot` : meant ? `did you mean ${meant}?` : fallback;
  invalid(spot, `${root} is not a whole reference`, location, help);
}

/** For `count`, `each`, `path` and `terraform`. The check for self references looks after `self`. */
export function isInvalidContext(spot: SiteSpot, { root, steps }: Reference, location: Place): boolean {
  const attributes = ATTRIBUTES[root];
  if (!attributes) return false;
  const name = attributeName(steps[0]);
  const written = name === undefined ? root : `${root}.${name}`;
  if (root === "tofu" && spot.survey.context.engine !== "tofu") {
    if (namesIn(spot.module).resources.has(written)) return false;
    return invalid(spot, `only OpenTofu knows ${written}`, location, `write ${written.replace(root, "terraform")}`);
  }
  if (name === undefined || !attributes.includes(name)) {
    const all = attributes.map((each) => `${root}.${each}`);
    const near = name && spot.survey.suggest(name, attributes, `${root}.`);
    return invalid(spot, `there is no value called ${written}`, location, near || choices(all));
  }
  return (root === "count" || root === "each") && isUnrepeated(spot, root, written, location);
}

function isUnrepeated(spot: SiteSpot, root: "count" | "each", written: string, location: Place): boolean {
  const { holder, site } = spot;
  if (holder.kind === "removed") return false;
  const count = "count" in holder.declaration && holder.declaration.count;
  const forEach = "forEach" in holder.declaration && holder.declaration.forEach;
  const needed = root === "count" ? "count" : "for_each";
  if (root === "count" ? count : forEach) {
    if (site.role !== needed) return false;
    return invalid(spot, `${needed} cannot read ${written}, since it decides which instances there are`, location);
  }
  const instead = count ? "with count, read count.index" : forEach ? "with for_each, read each.key" : undefined;
  return invalid(spot, `${written} has no value in ${nameOf(holder)}, which has no ${needed}`, location, instead);
}

/** For a reference to a resource or a module call that exists. */
export function isInvalidRead(spot: SiteSpot, reference: Reference, target: Target, location: Place): boolean {
  const { module, holder } = spot;
  if (target.kind === "resource") {
    const { resource, rest } = target;
    const { declaration } = holder;
    if (resource.check !== undefined && declaration !== resource) {
      if (holder.kind === "check" && holder.declaration.name === resource.check) return false;
      const message = `${resourceAddress(resource)} belongs to check.${resource.check}, and only that can read it`;
      return invalid(spot, message, location, "declare the data source outside the check");
    }
    if (resource.count || resource.forEach || !literalIndex(rest[0])) return false;
    return reportNeedlessKey(spot, reference, reference.steps.length - rest.length, location);
  }
  if (target.kind !== "module" || !literalIndex(target.rest[0]) || !literalIndex(target.rest[1])) return false;
  // After a key, the engine takes only a name with a dot.
  const name = literalKey(target.rest[1]) ?? "";
  const instance = spell(module, upTo(reference, 2));
  const help = `write ${isIdentifier(name) ? `${instance}.${name}` : either(module, "the output's name", "a name")}`;
  return invalid(spot, `${printExpression(upTo(reference, 2))} must be followed by an output's name`, location, help);
}

/** The key is the step at `position`. */
export function reportNeedlessKey(spot: SiteSpot, reference: Reference, position: number, location: Place): true {
  const { steps } = reference;
  const key = literalKey(steps[position]) ?? "";
  const mended = isIdentifier(key)
    ? steps.with(position, { kind: "attribute", name: key })
    : steps.toSpliced(position, 1);
  const message = `${printExpression(upTo(reference, position))} has no count or for_each, so it takes no key`;
  return invalid(spot, message, location, `write ${spell(spot.module, { ...reference, steps: mended })}`);
}

export function invalid(spot: SiteSpot, message: string, location: Place, help?: string): true {
  refuseReference(spot, error("invalid-reference", message, location, { help }));
  return true;
}
