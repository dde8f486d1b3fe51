import type { ConditionSpec, Dependency, Formula, Read, Readable, Repetition } from "./description.js";
import type { Dice } from "./dice.js";

export const CONSTANT: Formula = { shape: "join", reads: [] };

/** Makes up the expressions of one declaration. Reading only what came `earlier` can never make a cycle. */
export class Reader {
  constructor(
    private readonly dice: Dice,
    private readonly earlier: readonly Readable[],
    private readonly others: readonly Readable[],
    /** How often it reads any of the others instead. */
    private readonly daring: number,
  ) {}

  formula(most = 2): Formula {
    const { dice } = this;
    // An ephemeral value may flow to few places, so those are only depended on.
    const readable = (target: Readable): boolean => target.kind !== "resource" || !target.type.startsWith("ephemeral");
    const reads = dice
      .some(0, most, () => this.target(readable))
      .flatMap((target) => (target ? this.#read(target) : []));
    return { shape: dice.pick(["join", "template", "conditional", "loop", "object-key", "try"]), reads };
  }

  condition(): ConditionSpec {
    return { test: this.formula(1), message: this.dice.chance(0.3) ? this.formula(1) : CONSTANT };
  }

  repetition(kind: Repetition["kind"]): Repetition {
    return { kind, formula: this.formula(1) };
  }

  dependencies(): Dependency[] {
    const { dice } = this;
    const targets = dice.chance(0.3) ? dice.some(1, 2, () => this.target()) : [];
    return [...new Set(targets)].flatMap((target) => {
      if (target?.kind !== "call") return target ? { target } : [];
      return { target, output: dice.maybe(0.6, () => dice.pick(target.module.outputs).name) };
    });
  }

  target(accept: (target: Readable) => boolean = () => true): Readable | undefined {
    const candidates = (this.dice.chance(this.daring) ? this.others : this.earlier).filter(accept);
    const calls = candidates.filter(({ kind }) => kind === "call");
    return this.dice.pick(calls.length > 0 && this.dice.chance(0.3) ? calls : candidates);
  }

  #read(target: Readable): Read {
    const { dice } = this;
    const form = dice.chance(0.6)
      ? "plain"
      : dice.pick(["computed-key", "computed-key", "splat", "whole", "instance", "loop"]);
    const part = target.kind === "call" ? dice.pick(target.module.outputs).name : dice.pick(["left", "right"]);
    return { target, form, part };
  }
}
