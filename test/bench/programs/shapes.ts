// Our side of the large benchmarks. SHAPE picks a program, and SIZE says how large it is.
import { Construct } from "constructs";
import { App, bind, defineModule, forward, type Input, Local, Output, op, Stack, TerraformData, t } from "tfsynth";
import { earlier } from "./earlier.js";

const app = new App();
const stack = new Stack(app, "bench");
const size = Number(process.env.SIZE);

const times = <T>(count: number, make: (position: number) => T): T[] =>
  Array.from({ length: count }, (_, position) => make(position));
const data = (scope: Construct, id: string, input?: unknown) => new TerraformData(scope, id, { input });

function scattered(first: Input<string>[]): TerraformData[] {
  const made: TerraformData[] = [];
  for (let position = 0; position < size; position++) {
    const input = position === 0 ? first : earlier(position).map((other) => made[other].id);
    made.push(new TerraformData(stack, `r${position}`, { input }));
  }
  return made;
}

const Service = defineModule("service", {
  inputs: { after: t.string },
  build(scope, { after }) {
    const last = times(5, String).reduce((previous, id) => data(scope, `r${id}`, previous).id, after);
    return { last };
  },
});

const SHAPES: Record<string, () => unknown> = {
  resources: () => scattered([]),
  cycle() {
    const last = forward<string>();
    bind(last, scattered([last])[size - 1].id);
  },
  references() {
    const sources = times(1000, (position) => data(stack, `source${position}`));
    times(1000, (reader) =>
      data(
        stack,
        `reader${reader}`,
        times(size / 1000, (step) => sources[(reader + step) % 1000].id),
      ),
    );
  },
  stacks() {
    times(size, String).reduce(
      (previous, id) => data(new Stack(app, `s${id}`), "link", previous.id),
      data(stack, "first"),
    );
  },
  calls() {
    times(size, String).reduce<Input<string>>((after, id) => new Service(stack, `m${id}`, { after }).last, "start");
  },
  chain: () => times(size, String).reduce((previous, id) => data(stack, `r${id}`, previous.id), data(stack, "first")),
  hub() {
    const hub = data(stack, "hub");
    times(size, (position) => data(stack, `r${position}`, hub.id));
  },
  components() {
    const [first, second] = [new Construct(stack, "first"), new Construct(stack, "second")];
    for (const component of [first, second]) times(size, (position) => data(component, `r${position}`));
    second.node.addDependency(first);
  },
  cycles() {
    times(size, (position) => {
      const later = forward<string>();
      bind(later, data(stack, `b${position}`, data(stack, `a${position}`, later).id).id);
    });
  },
  locals() {
    const value = times(size, String).reduce<Input<number>>((v, id) => new Local(stack, `l${id}`, op.add(v, v)), 0);
    new Output(stack, "value", { value });
  },
  doubling() {
    new Output(stack, "value", { value: times(size, String).reduce<Input<number>>((v) => op.add(v, v), 0) });
  },
  nesting() {
    new Output(stack, "value", { value: times(size, String).reduce<unknown>((inner) => [inner], 0) });
  },
  // Each level calls the next twice, so the graph doubles at each.
  fanOut() {
    const Top = times(size, String).reduce(
      (Inner, id) =>
        defineModule(`level${id}`, { build: (scope) => void [new Inner(scope, "a"), new Inner(scope, "b")] }),
      defineModule("leaf", { build: (scope) => void data(scope, "leaf") }),
    );
    new Top(stack, "top");
  },
  recursion() {
    const Endless = defineModule("endless", { build: (scope): void => void new Endless(scope, "next") });
    new Endless(stack, "top");
  },
};
SHAPES[process.env.SHAPE ?? ""]();

export default app;
