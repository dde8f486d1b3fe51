import type { Construct } from "constructs";
import { blockClass } from "./block-class.js";
import type { BodyRecord, ExistingModule, Placed } from "./records.js";

/** A module that is written in TypeScript, and built under each stack that calls it. */
export interface ModuleBuilder {
  readonly kind: "builder";
  readonly name: string;
  bodyFor(call: Placed, scope: Construct): BodyRecord;
}

/** The class whose instances call a module. Its type is whatever the caller declares. */
export function moduleClass<Class = unknown>(module: ExistingModule | ModuleBuilder): Class {
  return blockClass({
    className: module.name,
    qualifier: "module",
    record: (placed, scope) => ({
      kind: "call",
      target: module.kind === "existing" ? module : module.bodyFor(placed, scope),
      ...placed,
    }),
  }) as Class;
}
