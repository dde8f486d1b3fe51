import type { Construct } from "constructs";
import {
  App,
  Check,
  defineModule,
  fn,
  Import,
  Local,
  moduleOutput,
  Output,
  op,
  RemoteState,
  Stack,
  TerraformData,
  t,
  Variable,
} from "../../../lib/index.js";
import type { CallSpec, Configuration, ModuleSpec, OutputSpec, ResourceSpec, VariableSpec } from "./description.js";
import { tls } from "./tls.js";
import { importAddress } from "./to-hcl.js";
import { Values } from "./to-values.js";

const CLASSES = {
  terraform_data: TerraformData,
  "data.terraform_remote_state": RemoteState,
  tls_private_key: tls.PrivateKey,
  "ephemeral.tls_private_key": tls.EphemeralKey,
};

interface Surroundings {
  readonly scope: Construct;
  readonly values: Values;
  /** The `tls` configurations by alias. */
  readonly providers: Record<string, unknown>;
  readonly classes: ReadonlyMap<ModuleSpec, unknown>;
}

/** The configuration as constructs, in a stack named `main`. */
export function toApp({ root, modules }: Configuration): App {
  const classes = new Map<ModuleSpec, unknown>();
  for (const module of modules) classes.set(module, define(module, classes));

  const app = new App();
  const scope = new Stack(app, "main");
  const values = new Values();
  const providers = {};
  for (const { alias, setting } of root.providers) {
    const proxy = [{ from_env: op.eq(values.text(setting), "never") }];
    providers[alias ?? "default"] = new tls.Provider(scope, alias ?? "default", { proxy }, { alias });
  }
  for (const variable of root.variables) {
    values.declare(variable, new Variable(scope, variable.name, variableArgs(variable, values)));
  }
  declareBlocks(root, { scope, values, providers, classes });
  for (const output of root.outputs) {
    new Output(scope, output.name, { value: values.text(output.value), ...outputSettings(output, values) });
  }
  for (const spec of root.imports) {
    const to = spec.path.length === 0 ? values.firstInstance(spec.resource) : importAddress(spec);
    new Import(scope, spec.resource.name, { to, id: values.text(spec.id) });
  }
  return app;
}

function define(module: ModuleSpec, classes: Surroundings["classes"]) {
  const values = new Values();
  return defineModule(module.name, {
    inputs: Object.fromEntries(module.variables.map((variable) => [variable.name, variableArgs(variable, values)])),
    providers: module.takesProvider ? { extra: tls.Provider } : {},
    build(scope, inputs, providers) {
      for (const variable of module.variables) values.declare(variable, inputs[variable.name]);
      declareBlocks(module, { scope, values, providers, classes });
      return Object.fromEntries(
        module.outputs.map((output) => [
          output.name,
          moduleOutput(values.text(output.value), outputSettings(output, values)),
        ]),
      );
    },
  });
}

function variableArgs({ name, validation }: VariableSpec, values: Values) {
  return { type: t.string, default: name, validations: (self) => values.conditions(validation, self) };
}

function outputSettings({ dependsOn, precondition }: OutputSpec, values: Values) {
  return { dependsOn: values.dependencies(dependsOn), preconditions: values.conditions(precondition) };
}

function declareBlocks(module: ModuleSpec, surroundings: Surroundings): void {
  const { scope, values } = surroundings;
  for (const local of module.locals) {
    const [left, right] = local.values.map((formula) => values.text(formula));
    values.declare(local, new Local(scope, local.name, local.hasFields ? { left, right } : left));
  }
  for (const resource of module.resources) declareResource(resource, surroundings);
  for (const call of module.calls) declareCall(call, surroundings);
  for (const { name, assertion, data } of module.checks) {
    new Check(scope, name, (inner) => {
      if (data) new RemoteState(inner, name, argumentsOf("data.terraform_remote_state", values.text(data)), { name });
      return values.conditions(assertion);
    });
  }
}

function declareResource(resource: ResourceSpec, surroundings: Surroundings): void {
  const { values, providers } = surroundings;
  const { type, provider, replaceTriggeredBy, provisioner, connection } = resource;
  repeat(CLASSES[type], resource, surroundings, argumentsOf(type, values.text(resource.input)), {
    provider: provider && providers[provider],
    preconditions: values.conditions(resource.precondition),
    postconditions: values.conditions(resource.postcondition),
    replaceTriggeredBy: replaceTriggeredBy && [values.of(replaceTriggeredBy)],
    connection: connection && { host: values.text(connection) },
    provisioners: provisioner && [
      { type: "local-exec", command: "true", environment: { VALUE: values.text(provisioner) } },
    ],
  });
}

function argumentsOf(type: ResourceSpec["type"], input: unknown) {
  if (type === "terraform_data") return { input };
  if (type === "data.terraform_remote_state") return { backend: "local", config: { path: input } };
  return { algorithm: "RSA", rsa_bits: fn.length(input) };
}

function declareCall(call: CallSpec, surroundings: Surroundings): void {
  const { values, providers, classes } = surroundings;
  const args = Object.fromEntries(call.arguments.map(({ name, value }) => [name, values.text(value)]));
  const passed = Object.fromEntries(call.providers.map(({ inner, outer }) => [inner ?? "tls", providers[outer]]));
  repeat(classes.get(call.module), call, surroundings, args, { providers: passed });
}

function repeat(
  Class,
  spec: ResourceSpec | CallSpec,
  { scope, values }: Surroundings,
  args: object,
  more: object,
): void {
  const { name, repetition } = spec;
  const options = { ...more, dependsOn: values.dependencies(spec.dependsOn) };
  const value = repetition && values.text(repetition.formula);
  if (!repetition) values.declare(spec, new Class(scope, name, args, options));
  else if (repetition.kind === "count")
    values.declare(
      spec,
      Class.count(scope, name, fn.length([value]), () => args, options),
    );
  else
    values.declare(
      spec,
      Class.forEach(scope, name, { a: value, b: "b" }, () => args, options),
    );
}
