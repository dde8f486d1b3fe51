import type {
  CallSpec,
  CheckSpec,
  ConditionSpec,
  Configuration,
  Dependency,
  Formula,
  ImportSpec,
  LocalSpec,
  ModuleSpec,
  OutputSpec,
  Read,
  Readable,
  Repetition,
  ResourceSpec,
  VariableSpec,
} from "./description.js";

type Lines = readonly (string | false | undefined)[];

/** The configuration as `.tf` files by relative path. It is written without our emitters, to be a second opinion. */
export function toHcl({ prefix, root, modules }: Configuration): Record<string, string> {
  const usesTls = root.providers.length > 0;
  return Object.fromEntries([
    [`${prefix}main.tf`, moduleText(root, false)],
    ...modules.map((module) => [`${module.name}/main.tf`, moduleText(module, usesTls)]),
  ]);
}

function moduleText(module: ModuleSpec, requiresTls: boolean): string {
  const aliases = module.takesProvider ? ", configuration_aliases = [tls.extra]" : "";
  const requirement = block("required_providers", [`tls = { source = "hashicorp/tls"${aliases} }`]);
  const blocks = [
    ...(requiresTls ? [block("terraform", [requirement])] : []),
    ...module.providers.map(({ alias, setting }) =>
      block('provider "tls"', [
        alias && `alias = "${alias}"`,
        block("proxy", [`from_env = ${text(setting)} == "never"`]),
      ]),
    ),
    ...module.variables.map(variableBlock),
    ...module.locals.map(localBlock),
    ...module.resources.map(resourceBlock),
    ...module.calls.map((call) => callBlock(call, module.name === "root" ? "." : "..")),
    ...module.outputs.map(outputBlock),
    ...module.checks.map(checkBlock),
    ...module.imports.map(importBlock),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function variableBlock({ name, validation }: VariableSpec): string {
  const rule = conditionBlock("validation", validation, `var.${name}`);
  return block(`variable "${name}"`, ["type = string", `default = "${name}"`, rule]);
}

function localBlock({ name, hasFields, values }: LocalSpec): string {
  const [left, right] = values.map(text);
  return block("locals", [`${name} = ${hasFields ? `{ left = ${left}, right = ${right} }` : left}`]);
}

function resourceBlock(resource: ResourceSpec): string {
  const { type, name, provider, replaceTriggeredBy, provisioner, connection } = resource;
  const lifecycle = [
    replaceTriggeredBy && `replace_triggered_by = [${addressOf(replaceTriggeredBy)}]`,
    conditionBlock("precondition", resource.precondition),
    conditionBlock("postcondition", resource.postcondition),
  ];
  const header = type.includes(".") ? `${type.replace(".", ' "')}"` : `resource "${type}"`;
  return block(`${header} "${name}"`, [
    repetitionLine(resource.repetition),
    provider && `provider = tls.${provider}`,
    ...argumentLines(type, resource.input),
    dependsOnLine(resource.dependsOn),
    lifecycle.some(Boolean) && block("lifecycle", lifecycle),
    connection && block("connection", [`host = ${text(connection)}`]),
    provisioner &&
      block('provisioner "local-exec"', ['command = "true"', `environment = { VALUE = ${text(provisioner)} }`]),
  ]);
}

function argumentLines(type: ResourceSpec["type"], input: Formula): Lines {
  if (type === "terraform_data") return [`input = ${text(input)}`];
  if (type === "data.terraform_remote_state") return ['backend = "local"', `config = { path = ${text(input)} }`];
  return ['algorithm = "RSA"', `rsa_bits = length(${text(input)})`];
}

function callBlock(call: CallSpec, folder: string): string {
  const tls = (alias: string | undefined): string => (alias ? `tls.${alias}` : "tls");
  const providers = call.providers.map(({ inner, outer }) => `${tls(inner)} = ${tls(outer)}`);
  return block(`module "${call.name}"`, [
    `source = "${folder}/${call.module.name}"`,
    repetitionLine(call.repetition),
    providers.length > 0 && `providers = { ${providers.join(", ")} }`,
    ...call.arguments.map(({ name, value }) => `${name} = ${text(value)}`),
    dependsOnLine(call.dependsOn),
  ]);
}

function outputBlock({ name, value, dependsOn, precondition }: OutputSpec): string {
  const lines = [`value = ${text(value)}`, dependsOnLine(dependsOn), conditionBlock("precondition", precondition)];
  return block(`output "${name}"`, lines);
}

function checkBlock({ name, assertion, data }: CheckSpec): string {
  return block(`check "${name}"`, [
    data && block(`data "terraform_remote_state" "${name}"`, argumentLines("data.terraform_remote_state", data)),
    conditionBlock("assert", assertion, "terraform.workspace"),
  ]);
}

function importBlock(spec: ImportSpec): string {
  return block("import", [`to = ${importAddress(spec)}`, `id = ${text(spec.id)}`]);
}

export function importAddress({ path, resource }: ImportSpec): string {
  return [...path, resource].map((part) => addressOf(part) + firstKey(part)).join(".");
}

/** The engine refuses a condition without a reference, hence `subject`. */
function conditionBlock(
  name: string,
  spec: ConditionSpec | undefined,
  subject = "terraform.workspace",
): string | undefined {
  return (
    spec &&
    block(name, [`condition = "\${${subject}}-\${${text(spec.test)}}" != ""`, `error_message = ${text(spec.message)}`])
  );
}

function repetitionLine(repetition: Repetition | undefined): string | undefined {
  if (!repetition) return undefined;
  const value = text(repetition.formula);
  return repetition.kind === "count" ? `count = length([${value}])` : `for_each = { a = ${value}, b = "b" }`;
}

function dependsOnLine(dependencies: readonly Dependency[]): string | false {
  const entries = dependencies.map(
    ({ target, output }) => addressOf(target) + (output ? `${firstKey(target)}.${output}` : ""),
  );
  return entries.length > 0 && `depends_on = [${entries.join(", ")}]`;
}

function text({ shape, reads }: Formula): string {
  const values = reads.map(readText);
  const [first, second = '"other"'] = values;
  if (first === undefined) return '"constant"';
  const list = `[${values.join(", ")}]`;
  switch (shape) {
    case "join":
      return `md5(join("-", ${list}))`;
    case "template":
      return `"${values.map((value) => `<\${${value}}>`).join("")}"`;
    case "conditional":
      return `(true ? "taken" : join("-", ${list}))`;
    case "loop":
      return `join("-", [for item in ${list} : upper(item)])`;
    case "object-key":
      return `jsonencode({ (${first}) = ${values.length > 2 ? list : second} })`;
    case "try":
      return `try(${values.join(", ")}, "fallback")`;
  }
}

function readText({ target, form, part }: Read): string {
  const address = addressOf(target);
  if (target.kind === "variable") return address;
  if (target.kind === "local") return target.hasFields ? `${address}.${part}` : address;
  const attribute = target.kind === "call" ? part : ATTRIBUTES[target.type];
  const kind = target.repetition?.kind;
  const instance = address + firstKey(target);
  if (form === "computed-key" && kind) return `${address}[${kind === "count" ? "abs(0)" : 'lower("A")'}].${attribute}`;
  if (form === "splat" && kind === "count") return `join("-", ${address}[*].${attribute})`;
  if (form === "loop" && kind) return `join("-", [for one in ${address} : one.${attribute}])`;
  if (form === "whole" && target.kind === "call") return `md5(jsonencode(${address}))`;
  if (form === "instance" && target.kind === "call") return `md5(jsonencode(${instance}))`;
  return `${instance}.${attribute}`;
}

/** The string that is read from each type. */
export const ATTRIBUTES = {
  terraform_data: "output",
  "data.terraform_remote_state": "backend",
  tls_private_key: "id",
  "ephemeral.tls_private_key": "algorithm",
} as const;

function addressOf(target: Readable): string {
  const root =
    target.kind === "resource" ? target.type : { variable: "var", local: "local", call: "module" }[target.kind];
  return `${root}.${target.name}`;
}

function firstKey(target: Readable): string {
  const kind = "repetition" in target ? target.repetition?.kind : undefined;
  return kind ? { count: "[0]", for_each: '["a"]' }[kind] : "";
}

function block(header: string, lines: Lines): string {
  const body = lines.flatMap((line) => (line ? line.split("\n") : [])).map((line) => `  ${line}\n`);
  return `${header} {\n${body.join("")}}`;
}
