import { MODE_NAMESPACES } from "../../codegen/providers/names.js";
import type { StoredProvider } from "../../codegen/providers/stored-schemas.js";
import type { AttributeSchema, BlockSchema, ResourceMode } from "../../lib/model/schema.js";
import type { Type } from "../../lib/model/type.js";

export interface Instance {
  readonly mode: ResourceMode;
  readonly type: string;
  readonly className: string;
}

/** Variables are unknown to `validate`, which therefore checks their types and few of the providers' rules on values. */
const PRIMITIVES = { string: "text", number: "amount", bool: "flag", any: "{ text }" };

/** The engine's time grows with the size of a file times its complaints, and values that are made up draw many. */
const STACK_SIZE = 150;

/** The aws provider crashes on a DynamoDB index whose key type is unknown. */
const KNOWN = new Map([["key_type", '"HASH"']]);

/** A program that declares each instance with its required arguments, its object arguments and one of each block. */
export function programFor({ name, schemas }: StoredProvider, instances: readonly Instance[]): string {
  const declare = ({ mode, type, className }: Instance, id: string, options = "{}") => {
    const path = ["provider", MODE_NAMESPACES[mode], className].filter(Boolean).join(".");
    return `new ${path}(stack, "${id}", ${bodyOf(schemas.resource(mode, type) as BlockSchema, new Set())}, ${options});`;
  };
  // A configuration that breaks one of its provider's rules keeps the engine from looking at whatever uses it.
  const stackOf = (batch: readonly Instance[], index: number) => `{
const stack = new Stack(app, "part${index}");
const text = new Variable(stack, "text", { type: t.string });
const amount = new Variable(stack, "amount", { type: t.number });
const flag = new Variable(stack, "flag", { type: t.bool });
const configured = new provider.Provider(stack, "it", ${bodyOf(schemas.provider(), new Set())}, { alias: "configured" });
${declare(instances[0], "configured", "{ provider: configured }")}
${batch.map((instance) => declare(instance, "it")).join("\n")}
}`;
  const batches = Array.from({ length: Math.ceil(instances.length / STACK_SIZE) }, (_, index) =>
    instances.slice(index * STACK_SIZE, (index + 1) * STACK_SIZE),
  );
  return `import { App, Stack, Variable, t } from "tfsynth";
import * as provider from "./.gen/${name}/index.js";

const app = new App();
${batches.map(stackOf).join("\n")}
export default app;
`;
}

/** A body that recurs within a resource is written in full once, and after that with only what it requires. */
function bodyOf(schema: BlockSchema, written: Set<BlockSchema>): string {
  const full = !written.has(schema);
  written.add(schema);
  const members = attributesOf(schema.attributes, full);
  for (const [name, { nesting, block, minItems = 0, maxItems }] of schema.blocks) {
    const count = Math.max(minItems, full ? 1 : 0);
    const bodies = Array.from({ length: count }, () => bodyOf(block, written));
    const single = maxItems === 1 || nesting === "single" || nesting === "group";
    if (count > 0) members.push(`${name}: ${single ? bodies[0] : `[${bodies.join(", ")}]`}`);
  }
  return `{ ${members.join(", ")} }`;
}

function attributesOf(attributes: ReadonlyMap<string, AttributeSchema>, full: boolean): string[] {
  return [...attributes]
    .filter(([, { type, required, optional }]) => required || (full && optional && holdsObjects(type)))
    .map(([name, { type, nested }]) => `${name}: ${KNOWN.get(name) ?? valueFor(type, nested)}`);
}

function holdsObjects(type: Type): boolean {
  return type.kind === "object" || ("element" in type && holdsObjects(type.element));
}

function valueFor(type: Type, nested?: AttributeSchema["nested"]): string {
  switch (type.kind) {
    case "list":
    case "set":
      return `[${valueFor(type.element, nested)}]`;
    case "map":
      return `{ key: ${valueFor(type.element, nested)} }`;
    case "tuple":
      return `[${type.elements.map((element) => valueFor(element)).join(", ")}]`;
    case "object": {
      if (nested) return `{ ${attributesOf(nested, true).join(", ")} }`;
      // The rest are left for synthesis to fill with null.
      const some = [...type.attributes].filter(([, member], index) => index === 0 || holdsObjects(member.type));
      return `{ ${some.map(([name, member]) => `${name}: ${valueFor(member.type)}`).join(", ")} }`;
    }
    default:
      return PRIMITIVES[type.kind];
  }
}
