import type { Repeatable } from "../../model/blocks.js";
import { call, numberLiteral, reference } from "../../model/expression.js";
import type { BlockRecord } from "../constructs/records.js";
import type { ExpressionLowerer } from "./expressions.js";
import { repetitionPlace } from "./places.js";

/** A block's `count` or `for_each`, and what `lower` makes of the rest while the index or `each` can be read. */
export function lowerRepeated<T extends object>(
  lowerer: ExpressionLowerer,
  block: BlockRecord,
  lower: () => T,
): T & Repeatable {
  const { repetition } = block;
  if (!repetition) return lower();
  const location = repetitionPlace(block);
  const value = lowerer.lower(repetition.value, location);
  switch (repetition.form) {
    case "count":
      return {
        count: { value, location },
        ...lowerer.binding([[repetition.index, reference("count", "index")]], [], lower),
      };
    case "when": {
      const [whenTrue, whenFalse] = [numberLiteral(1), numberLiteral(0)];
      return { count: { value: { kind: "conditional", condition: value, whenTrue, whenFalse }, location }, ...lower() };
    }
    case "forEach": {
      const bindings = [
        [repetition.key, reference("each", "key")],
        [repetition.element, reference("each", "value")],
      ] as const;
      const forEach = { value: value.kind === "tuple" ? call("toset", value) : value, location };
      return { forEach, ...lowerer.binding(bindings, [], lower) };
    }
  }
}
