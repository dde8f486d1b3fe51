import type { ModuleCall } from "../model/blocks.js";
import type { Layout } from "./layout.js";

/** A module as one path of calls reaches it. Two calls of one source have two scopes, and share no nodes. */
export interface Scope {
  readonly layout: Layout;
  /** The number of its first node. */
  readonly base: number;
  /** What the ids of its nodes start with, such as `module.a.module.b.`. */
  readonly prefix: string;
  /** Absent for the root module. */
  readonly caller?: { readonly scope: Scope; readonly call: ModuleCall } | undefined;
}

/** The root's scope and all below it, callers first. */
export function scopesOf(root: Layout): Scope[] {
  const scopes: Scope[] = [{ layout: root, base: 0, prefix: "" }];
  for (const scope of scopes) {
    for (const [call, { layout, offset }] of scope.layout.children) {
      const prefix = `${scope.prefix}module.${call.name}.`;
      scopes.push({ layout, base: scope.base + offset, prefix, caller: { scope, call } });
    }
  }
  return scopes;
}
