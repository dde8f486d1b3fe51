import type {
  CallSpec,
  Configuration,
  Formula,
  ImportSpec,
  LocalSpec,
  ModuleSpec,
  Readable,
  ResourceSpec,
  VariableSpec,
} from "./description.js";
import { Dice } from "./dice.js";
import { CONSTANT, Reader } from "./reader.js";

export interface GenerateOptions {
  /** Gives a configuration without cycles that applies, made of `terraform_data` alone, with the same outputs each time. */
  readonly applies?: boolean;
}

/** Of this many consecutive seeds, only one configures the default `tls` provider. So they can share a folder. */
export const SEEDS_PER_FOLDER = 10;

interface Plan {
  readonly dice: Dice;
  readonly applies: boolean;
  readonly usesTls: boolean;
  readonly daring: number;
}

/** A random nested configuration in which an engine finds nothing wrong, except perhaps cycles. */
export function generateConfiguration(seed: number, { applies = false }: GenerateOptions = {}): Configuration {
  const dice = new Dice(seed);
  const prefix = `c${seed}_`;
  const ownsDefaultProvider = !applies && seed % SEEDS_PER_FOLDER === 0;
  const usesTls = ownsDefaultProvider || (!applies && dice.chance(0.3));
  const plan: Plan = { dice, applies, usesTls, daring: applies ? 0 : dice.pick([0.03, 0.08, 0.15, 0.3]) };

  const modules: ModuleSpec[] = [];
  for (let left = dice.between(1, 3); left > 0; left--) {
    const takesProvider = usesTls && dice.chance(0.4);
    const module = blankModule(`${prefix}m${modules.length}`, takesProvider);
    fillModule(plan, module, { prefix: "", callable: [...modules], aliases: takesProvider ? ["extra"] : [] });
    modules.push(module);
  }

  const root = blankModule("root", false);
  const aliases = usesTls ? dice.some(1, 2, (index) => `${prefix}p${index}`) : [];
  const readerFor = fillModule(plan, root, { prefix, callable: modules, aliases });
  for (const alias of ownsDefaultProvider ? [undefined, ...aliases] : aliases) {
    root.providers.push({ alias, setting: readerFor(undefined, dice.between(0, 4)).formula() });
  }
  if (!applies && dice.chance(0.3)) root.imports.push(...importInto(plan, root, readerFor));

  const called = new Set([root]);
  for (const { calls } of called) for (const { module } of calls) called.add(module);
  return { seed, prefix, root, modules: modules.filter((module) => called.has(module)) };
}

function blankModule(name: string, takesProvider: boolean): ModuleSpec {
  const lists = {
    providers: [],
    variables: [],
    locals: [],
    resources: [],
    calls: [],
    outputs: [],
    checks: [],
    imports: [],
  };
  return { name, takesProvider, ...lists };
}

interface Surroundings {
  readonly prefix: string;
  readonly callable: readonly ModuleSpec[];
  /** The `tls` aliases that the module can name. */
  readonly aliases: readonly string[];
}

/** Makes a reader that never reads `own`, and to which the first `position` declarations are the earlier ones. */
type ReaderFor = (own: Readable | undefined, position?: number) => Reader;

function fillModule(plan: Plan, module: ModuleSpec, surroundings: Surroundings): ReaderFor {
  const { dice } = plan;
  const { prefix, callable } = surroundings;
  const isRoot = prefix !== "";
  module.variables.push(...dice.some(1, 3, (i): VariableSpec => ({ kind: "variable", name: `${prefix}v${i}` })));
  module.locals.push(
    ...dice.some(
      0,
      2,
      (i): LocalSpec => ({ kind: "local", name: `${prefix}l${i}`, hasFields: dice.chance(0.4), values: [] }),
    ),
  );
  module.resources.push(...dice.some(1, 3, (i) => blankResource(plan, `${prefix}r${i}`, surroundings)));
  if (callable.length > 0) {
    const calls = dice.some(isRoot ? 1 : 0, isRoot ? 3 : 2, (i) => blankCall(plan, `${prefix}k${i}`, surroundings));
    module.calls.push(...calls.flat());
  }

  const all = [...module.variables, ...dice.shuffled([...module.locals, ...module.resources, ...module.calls])];
  const readerFor: ReaderFor = (own, position = all.length) => {
    const without = (list: readonly Readable[]): Readable[] => list.filter((other) => other !== own);
    return new Reader(dice, without(all.slice(0, position)), own?.kind === "call" ? all : without(all), plan.daring);
  };
  for (const [position, declaration] of all.entries()) fill(plan, declaration, readerFor(declaration, position));
  for (const call of module.calls) feedBack(dice, call, module.calls);

  const last = readerFor(undefined);
  if (!isRoot) module.outputs.push({ name: "fixed", value: CONSTANT, dependsOn: [] });
  for (let index = dice.between(1, 3); index > 0; index--) {
    const precondition = dice.maybe(0.1, () => last.condition());
    module.outputs.push({
      name: `${prefix}o${index}`,
      value: last.formula(),
      dependsOn: last.dependencies(),
      precondition,
    });
  }
  if (dice.chance(0.25)) {
    const data = plan.applies ? undefined : dice.maybe(0.5, () => last.formula());
    module.checks.push({ name: `${prefix}sound`, assertion: last.condition(), data });
  }
  return readerFor;
}

function blankResource({ dice, applies, usesTls }: Plan, name: string, { aliases }: Surroundings): ResourceSpec {
  const blank = { kind: "resource", name, input: CONSTANT, dependsOn: [], provider: undefined } as const;
  if (usesTls && dice.chance(0.5)) {
    const type = dice.chance(0.8) ? "tls_private_key" : "ephemeral.tls_private_key";
    return { ...blank, type, provider: dice.pick([undefined, ...aliases]) };
  }
  return { ...blank, type: !applies && dice.chance(0.2) ? "data.terraform_remote_state" : "terraform_data" };
}

function blankCall({ dice }: Plan, name: string, { callable, aliases }: Surroundings): CallSpec[] {
  const module = dice.pick(callable);
  if (module.takesProvider && aliases.length === 0) return [];
  const inners = [
    ...(module.takesProvider ? ["extra"] : []),
    ...(aliases.length > 0 && dice.chance(0.4) ? [undefined] : []),
  ];
  const providers = inners.map((inner) => ({ inner, outer: dice.pick(aliases) }));
  return [{ kind: "call", name, module, providers, arguments: [], dependsOn: [] }];
}

function fill({ dice }: Plan, declaration: Readable, reader: Reader): void {
  if (declaration.kind === "variable") {
    declaration.validation = dice.maybe(0.25, () => reader.condition());
    return;
  }
  if (declaration.kind === "local") {
    declaration.values = declaration.hasFields ? [reader.formula(), reader.formula()] : [reader.formula()];
    return;
  }
  const repeated = declaration.kind === "call" ? 0.5 : 0.3;
  declaration.repetition = dice.maybe(repeated, () => reader.repetition(dice.pick(["count", "for_each"])));
  declaration.dependsOn = reader.dependencies();
  if (declaration.kind === "call") {
    const given = declaration.module.variables.filter(() => dice.chance(0.8));
    declaration.arguments = given.map(({ name }) => ({ name, value: reader.formula() }));
    return;
  }
  declaration.input = reader.formula();
  declaration.precondition = dice.maybe(0.1, () => reader.condition());
  declaration.postcondition = dice.maybe(0.1, () => reader.condition());
  if (declaration.type !== "terraform_data") return;
  declaration.provisioner = dice.maybe(0.1, () => reader.formula(1));
  declaration.connection = dice.maybe(0.05, () => reader.formula(1));
  const isManaged = (other: Readable): boolean => other.kind === "resource" && other.type === "terraform_data";
  declaration.replaceTriggeredBy = dice.maybe(0.1, () => reader.target(isManaged) as ResourceSpec | undefined);
}

/** Lets calls feed each other, or themselves, without a cycle: by a constant output of a call that waits for nothing. */
function feedBack(dice: Dice, call: CallSpec, calls: readonly CallSpec[]): void {
  const target = dice.pick(calls);
  const waits = target.dependsOn.length > 0 || (target.repetition?.formula.reads.length ?? 0) > 0;
  const [first, ...others] = call.arguments;
  if (waits || !first || dice.chance(0.5)) return;
  const value: Formula = { ...first.value, reads: [...first.value.reads, { target, form: "plain", part: "fixed" }] };
  call.arguments = [{ ...first, value }, ...others];
}

function importInto({ dice }: Plan, root: ModuleSpec, readerFor: ReaderFor): ImportSpec[] {
  const path: CallSpec[] = [];
  let module = root;
  while (module.calls.length > 0 && dice.chance(0.5)) {
    const call = dice.pick(module.calls);
    path.push(call);
    module = call.module;
  }
  const resource = module.resources.find(({ type }) => type === "terraform_data");
  return resource ? [{ path, resource, id: readerFor(resource, dice.between(1, 5)).formula() }] : [];
}
