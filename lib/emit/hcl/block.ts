import type { Address, Argument, Body, NestedBlock, Value } from "../../model/blocks.js";
import { quote } from "../../model/quote.js";
import { valueText } from "./layout.js";
import { type Assignment, assignments, commentLines, INDENT } from "./lines.js";

type Comments = readonly string[] | undefined;

/** Collects the inside of a block. Whatever is given as `undefined` is left out. */
export class BlockWriter {
  readonly #paragraphs: string[] = [];
  #pending: Assignment[] = [];

  constructor(readonly indent = "") {}

  /** An argument whose text is HCL already. */
  raw(name: string, text: string | undefined, comments?: Comments): this {
    if (text !== undefined) this.#pending.push({ name, text, comments });
    return this;
  }

  value(name: string, written: Omit<Value, "location"> | undefined): this {
    return written ? this.raw(name, valueText(written.value, this.indent), written.comments) : this;
  }

  constant(name: string, value: string | boolean | undefined): this {
    if (typeof value === "string") return this.value(name, { value: { kind: "string", value } });
    return this.raw(name, value?.toString());
  }

  addresses(name: string, items: readonly Address[] | undefined): this {
    return items?.length ? this.value(name, { value: { kind: "tuple", items } }) : this;
  }

  arguments(list: readonly Argument[]): this {
    for (const argument of list) this.value(argument.name, argument);
    return this;
  }

  body(body: Body | undefined): this {
    this.arguments(body?.arguments ?? []);
    for (const block of body?.blocks ?? []) this.nested(block);
    return this;
  }

  nested(block: NestedBlock): this {
    if (block.kind === "static") return this.block([block.name, ...block.labels], block, (it) => it.body(block.body));
    return this.block(["dynamic", block.name], block, (it) => {
      it.value("for_each", block.forEach).raw("iterator", block.iterator === block.name ? undefined : block.iterator);
      if (block.labels.length > 0) it.value("labels", { value: { kind: "tuple", items: block.labels } });
      it.block(["content"], {}, (content) => content.body(block.body));
    });
  }

  block(
    [type, ...labels]: readonly string[],
    { comments }: { readonly comments?: Comments },
    fill: (inside: BlockWriter) => unknown,
  ): this {
    const { indent } = this;
    const inside = new BlockWriter(indent + INDENT);
    fill(inside);
    const text = inside.toString();
    const head = `${commentLines(comments, indent)}${indent}${[type, ...labels.map(quote)].join(" ")}`;
    this.gap().#paragraphs.push(text === "" ? `${head} {}\n` : `${head} {\n${text}${indent}}\n`);
    return this;
  }

  /** Puts an empty line between the arguments so far and whatever follows. */
  gap(): this {
    if (this.#pending.length === 0) return this;
    this.#paragraphs.push(assignments(this.#pending, this.indent));
    this.#pending = [];
    return this;
  }

  toString(): string {
    return this.gap().#paragraphs.join("\n");
  }
}
