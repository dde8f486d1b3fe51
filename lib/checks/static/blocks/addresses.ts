import { attributeName, namesIn } from "../../../graph/index.js";
import type { Address, ModuleCall, Resource } from "../../../model/blocks.js";
import { attribute, type Expression, type Step } from "../../../model/expression.js";
import type { Module } from "../../../model/module.js";

/** One block on the way along an address, such as `module.a[0]` or `aws_vpc.main`. */
export interface Segment {
  readonly kind: "module" | "managed" | "data";
  /** As `namesIn` has it. */
  readonly name: string;
  readonly key: Expression | undefined;
  /** The module that would declare it. Absent if that is not known. */
  readonly module: Module | undefined;
  readonly declaration: Resource | ModuleCall | undefined;
}

/** Follows an address of `moved`, `import` or `removed` from `start`. Nothing if it is not one of a resource or call. */
export function followAddress(start: Module, { root, steps }: Address): Segment[] | undefined {
  const path: Step[] = [attribute(root), ...steps];
  const segments: Segment[] = [];
  let module: Module | undefined = start;
  while (path.length > 0) {
    const first = attributeName(path[0]);
    const kind = first === "module" || first === "data" ? first : "managed";
    const prefixed = kind === "data" || (first === "resource" && attributeName(path[2]) !== undefined);
    const words = path.splice(0, prefixed ? 3 : 2).map(attributeName);
    if (words.length < (prefixed ? 3 : 2) || words.includes(undefined)) return undefined;
    const name = words.slice(kind === "module" || (prefixed && kind === "managed") ? 1 : 0).join(".");
    const [next] = path;
    const key = next?.kind === "index" ? next.key : undefined;
    if (key) path.shift();
    const known: Module | undefined = module?.incomplete ? undefined : module;
    const call: ModuleCall | undefined = known && kind === "module" ? namesIn(known).calls.get(name) : undefined;
    const declaration = kind === "module" ? call : known && namesIn(known).resources.get(name);
    segments.push({ kind, name, key, module: known, declaration });
    if (kind !== "module" && path.length > 0) return undefined;
    module = call?.module;
  }
  return segments;
}
