import type {
  Address,
  Condition,
  Connection,
  Import,
  Lifecycle,
  ModuleCall,
  Output,
  ProviderReference,
  Provisioner,
  Removed,
  Repeatable,
  Resource,
  Variable,
} from "../../model/blocks.js";
import { printExpression, printType } from "../../model/print.js";
import { argumentsInto, bodyInto } from "./bodies.js";
import { type Json, type JsonObject, objectOf } from "./document.js";
import { literalValue, templateText, templateValue } from "./values.js";

export function variableJson(variable: Variable): Json {
  const { type, description, sensitive, ephemeral, nullable, validations } = variable;
  const object = objectOf({ type: type && printType(type), description });
  if (variable.default) object.set("default", literalValue(variable.default.value));
  return objectOf({ sensitive, ephemeral, nullable, validation: conditionsJson(validations) }, object);
}

export function outputJson({ value, description, sensitive, ephemeral, dependsOn, preconditions }: Output): Json {
  const rest = {
    description,
    sensitive,
    ephemeral,
    depends_on: addresses(dependsOn),
    precondition: conditionsJson(preconditions),
  };
  return objectOf(rest, new Map([["value", templateValue(value.value)]]));
}

export function resourceJson(resource: Resource): Json {
  const { provider, dependsOn, lifecycle } = resource;
  const object = repetitionJson(resource);
  if (provider) object.set("provider", providerName(provider));
  bodyInto(object, resource.body);
  if (dependsOn.length > 0) object.set("depends_on", addresses(dependsOn));
  if (lifecycle) objectOf({ lifecycle: lifecycleJson(lifecycle) }, object);
  return provisioningInto(object, resource);
}

export function callJson(call: ModuleCall): Json {
  const object = objectOf({ source: templateText(call.source), version: call.version && templateText(call.version) });
  argumentsInto(repetitionJson(call, object), call.arguments);
  const providers = new Map(call.providers.map(({ inner, outer }) => [providerName(inner), providerName(outer)]));
  return objectOf({ providers, depends_on: addresses(call.dependsOn) }, object);
}

export function importJson(block: Import): Json {
  const object = repetitionJson(block).set("to", printExpression(block.to));
  if (block.id) object.set("id", templateValue(block.id.value));
  if (block.identity) object.set("identity", templateValue(block.identity.value));
  return objectOf({ provider: block.provider && providerName(block.provider) }, object);
}

export function removedJson(block: Removed): Json {
  return provisioningInto(
    objectOf({ from: printExpression(block.from), lifecycle: objectOf({ destroy: block.destroy }) }),
    block,
  );
}

export function conditionsJson(conditions: readonly Condition[] = []): Json[] {
  return conditions.map(
    ({ condition, message }) =>
      new Map([
        ["condition", templateValue(condition.value)],
        ["error_message", templateValue(message.value)],
      ]),
  );
}

function repetitionJson({ count, forEach }: Repeatable, object: JsonObject = new Map()): JsonObject {
  if (count) object.set("count", templateValue(count.value));
  if (forEach) object.set("for_each", templateValue(forEach.value));
  return object;
}

function lifecycleJson(lifecycle: Lifecycle): Json {
  const { ignoreChanges } = lifecycle;
  return objectOf({
    create_before_destroy: lifecycle.createBeforeDestroy,
    prevent_destroy: lifecycle.preventDestroy,
    ignore_changes: ignoreChanges === "all" ? ignoreChanges : addresses(ignoreChanges),
    replace_triggered_by: addresses(lifecycle.replaceTriggeredBy),
    precondition: conditionsJson(lifecycle.preconditions),
    postcondition: conditionsJson(lifecycle.postconditions),
  });
}

function provisioningInto(
  object: JsonObject,
  {
    connection,
    provisioners,
  }: { connection?: Connection | undefined; provisioners?: readonly Provisioner[] | undefined },
): JsonObject {
  if (connection) object.set("connection", argumentsInto(new Map(), connection.arguments));
  if (provisioners?.length) object.set("provisioner", provisioners.map(provisionerJson));
  return object;
}

function provisionerJson({ type, when, onFailure, arguments: list, connection }: Provisioner): Json {
  const object = argumentsInto(objectOf({ when, on_failure: onFailure }), list);
  return new Map([[type, provisioningInto(object, { connection })]]);
}

function addresses(list: readonly Address[] = []): string[] {
  return list.map(printExpression);
}

function providerName({ name, alias }: ProviderReference): string {
  return alias === undefined ? name : `${name}.${alias}`;
}
