import { access, type Expression, type ForExpression, reference } from "../../model/expression.js";
import type { Place } from "../../model/location.js";
import { forEachReference } from "../../model/walk.js";
import type { LoopTerm, Term } from "../term.js";
import { SPLAT, stepFor } from "./reads.js";
import type { Lowerer } from "./surroundings.js";
import { pathOf } from "./unwrap.js";

/** A loop's names follow from its depth, so they hide no outer name and stay the same from run to run. */
export function lowerLoop(lowerer: Lowerer, term: LoopTerm, place: Place): ForExpression {
  const collection = lowerer.inner(term.collection, place);
  const depth = lowerer.names.filter((name) => name.startsWith("v")).length + 1;
  const [keyName, valueName] = [`k${depth}`, `v${depth}`];
  const bindings = [
    [term.keyBinder, reference(keyName)],
    [term.valueBinder, reference(valueName)],
  ] as const;
  const parts = lowerer.binding(bindings, [keyName, valueName], () => ({
    key: term.entry && lowerer.inner(term.entry.key, place),
    value: lowerer.inner(term.item, place),
    condition: term.where && lowerer.inner(term.where.condition, place),
  }));
  let readsKey = false;
  for (const part of Object.values(parts)) {
    if (!part) continue;
    forEachReference(part, ({ root }) => {
      readsKey ||= root === keyName;
    });
  }
  return {
    kind: "for",
    keyName: readsKey ? keyName : undefined,
    valueName,
    collection,
    ...parts,
    group: term.entry?.group,
  };
}

export function lowerSplat(lowerer: Lowerer, term: Extract<Term, { kind: "splat" }>, place: Place): Expression {
  const { term: base, keys } = pathOf(term.read);
  if (base?.kind !== "bound" || base.binder !== term.element) {
    const help = "return only attributes and indexes of the element; for anything else, use forList";
    return lowerer.invalid("splat's callback does more than read from its element", place, help);
  }
  return access(lowerer.inner(term.list, place), [SPLAT, ...keys.map((key) => stepFor(lowerer.inner(key, place)))]);
}
