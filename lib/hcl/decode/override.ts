import type { Diagnostic } from "../../model/diagnostic.js";
import type { Layout, RawArgument, RawBlock, RawBody, RawItem } from "../raw.js";
import type { Decoder } from "./decoder.js";

const NOT_OVERRIDABLE = new Set(["depends_on", "validation", "precondition", "postcondition"]);
const EMPTY: RawBody = { items: () => [], argument: () => undefined };

/** `base` as a block of an override file changes it. */
export function overridden(decoder: Decoder, base: RawBlock, override: RawBlock): RawBlock {
  return { ...base, body: new MergedBody(decoder, base, override) };
}

/** An argument replaces its namesake, and a nested block all blocks of its type. Only `lifecycle` merges further. */
class MergedBody implements RawBody {
  constructor(
    private readonly decoder: Decoder,
    private readonly base: RawBlock,
    private readonly override: RawBlock,
  ) {}

  argument(name: string): RawArgument | undefined {
    return this.override.body.argument(name) ?? this.base.body.argument(name);
  }

  items(layout: Layout, diagnostics: Diagnostic[]): RawItem[] {
    const kept = this.base.body.items(layout, diagnostics);
    const baseLifecycle = kept.find(isLifecycle);
    const added = this.override.body
      .items(layout, diagnostics)
      .filter((item) => this.mayOverride(item, layout, diagnostics))
      .map((item) =>
        isLifecycle(item) ? overridden(this.decoder, baseLifecycle ?? { ...item, body: EMPTY }, item) : item,
      );
    const replaced = new Set(added.map(typeOf));
    return [...kept.filter((item) => !replaced.has(typeOf(item))), ...added];
  }

  private mayOverride(item: RawItem, layout: Layout, diagnostics: Diagnostic[]): boolean {
    if (item.kind === "comment" || !NOT_OVERRIDABLE.has(item.name)) return true;
    if (item.kind === "argument") {
      if (item.name !== "depends_on") return true;
      const value = item.read("bare", diagnostics);
      if (value.kind === "tuple" && value.items.length === 0) return false;
    } else if (!["variable", "output", "lifecycle"].includes(this.base.name) || layout(item.name) !== 0) return true;
    const help = "change it in the original block";
    this.decoder.fail("invalid-block", `an override file cannot change ${item.name}`, item.location, { help });
    return false;
  }
}

function isLifecycle(item: RawItem): item is RawBlock {
  return item.kind === "block" && item.name === "lifecycle";
}

function typeOf(item: RawItem): string | undefined {
  return item.kind === "block" && item.name === "dynamic" ? item.labels[0] : item.name;
}
