import { at, bind, cond, fn, forList, forMap, forward, op, splat, terraform, tpl } from "../../../lib/index.js";
import type { ConditionSpec, Dependency, Formula, Read, Readable } from "./description.js";
import { ATTRIBUTES } from "./to-hcl.js";

/** The references of one module. What is read before it is declared is read through a `forward`. */
export class Values {
  readonly #refs = new Map<Readable, unknown>();

  declare(target: Readable, value: unknown): void {
    if (this.#refs.has(target)) bind(this.#refs.get(target), value);
    this.#refs.set(target, value);
  }

  of(target: Readable) {
    if (!this.#refs.has(target)) this.#refs.set(target, forward());
    return this.#refs.get(target);
  }

  firstInstance(target: Readable) {
    const kind = "repetition" in target ? target.repetition?.kind : undefined;
    return kind ? at(this.of(target), kind === "count" ? 0 : "a") : this.of(target);
  }

  text({ shape, reads }: Formula) {
    const values = reads.map((read) => this.#read(read));
    if (values.length === 0) return "constant";
    switch (shape) {
      case "join":
        return fn.md5(fn.join("-", values));
      case "template":
        return values.reduce((text, value) => tpl`${text}<${value}>`, "");
      case "conditional":
        return cond(true, "taken", fn.join("-", values));
      case "loop":
        return fn.join(
          "-",
          forList(values, (item) => fn.upper(item)),
        );
      case "object-key":
        return fn.jsonencode(forMap(["other"], (item) => [values[0], [item, ...values.slice(1)]]));
      case "try":
        return fn.try(...values, "fallback");
    }
  }

  /** The engine refuses a condition without a reference, hence `subject`. */
  conditions(spec: ConditionSpec | undefined, subject = terraform.workspace) {
    return spec
      ? [{ condition: op.ne(tpl`${subject}-${this.text(spec.test)}`, ""), message: this.text(spec.message) }]
      : [];
  }

  dependencies(list: readonly Dependency[]) {
    return list.map(({ target, output }) => (output ? at(this.firstInstance(target), output) : this.of(target)));
  }

  #read({ target, form, part }: Read) {
    const whole = this.of(target);
    if (target.kind === "variable") return whole;
    if (target.kind === "local") return target.hasFields ? at(whole, part) : whole;
    const read = (instance: unknown) => at(instance, target.kind === "call" ? part : ATTRIBUTES[target.type]);
    const kind = target.repetition?.kind;
    if (form === "computed-key" && kind) return read(at(whole, kind === "count" ? fn.abs(0) : fn.lower("A")));
    if (form === "splat" && kind === "count") return fn.join("-", splat(whole, read));
    if (form === "loop" && kind) return fn.join("-", forList(whole, read));
    if (form === "whole" && target.kind === "call") return fn.md5(fn.jsonencode(whole));
    if (form === "instance" && target.kind === "call") return fn.md5(fn.jsonencode(this.firstInstance(target)));
    return read(this.firstInstance(target));
  }
}
