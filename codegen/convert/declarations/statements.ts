import type { Declaration, Resource } from "../../../lib/model/blocks.js";
import type { Module } from "../../../lib/model/module.js";
import { impliedProviderName } from "../../../lib/model/names.js";
import { camelCase } from "../code/names.js";
import type { Comments } from "../code/text.js";
import type { Context, Site } from "../site.js";
import { checkCode, moduleCallCode, resourceCode } from "./blocks.js";
import { providerConfigCode } from "./providers.js";
import { importCode, movedCode, removedCode } from "./refactoring.js";
import { localCode, outputCode, variableCode } from "./values.js";

/** Names that say nothing of what they name. */
const PLAIN_NAMES = /^(this|main|default|current|example|self)$/;

export type Writer = (site: Site) => string;

/** What writes the expression of each declaration that becomes a statement. A module's inputs and outputs do not. */
export function writersOf(module: Module, context: Context): Map<Declaration, Writer> {
  const writers = new Map<Declaration, Writer>();
  const add = <T extends Declaration>(blocks: readonly T[], write: (block: T, site: Site) => string): void => {
    for (const block of blocks) writers.set(block, (site) => write(block, site));
  };
  if (module === context.root) add(module.variables, variableCode);
  // The built-in provider has nothing to configure.
  const configs = context.wiring.of(module).configs.filter(({ name }) => context.catalog.provider(module, name));
  add(configs, providerConfigCode);
  add(module.locals, localCode);
  const resources = module.resources.filter(({ check }) => check === undefined);
  add(resources, resourceCode);
  add(module.calls, moduleCallCode);
  add(module.checks, checkCode);
  add(module.moved, movedCode);
  add(module.imports, importCode);
  add(module.removed, removedCode);
  if (module === context.root) add(module.outputs, outputCode);
  return writers;
}

/** A declaration's comments, and those on its `count` or `for_each`. */
export function commentsOf(declaration: Declaration & Pick<Resource, "count" | "forEach">): Comments {
  const { comments = [], count, forEach } = declaration;
  return [...comments, ...((count ?? forEach)?.comments ?? [])];
}

/** The names that each declaration's constant would like, best first. */
export function wishesOf(module: Module, context: Context): Map<Declaration, readonly string[]> {
  const wish = (name: string, ...kinds: string[]): string[] => kinds.map((kind) => camelCase(withoutHash(name), kind));
  return new Map<Declaration, readonly string[]>([
    ...module.calls.map((call) => [call, wish(call.name, "", "module")] as const),
    ...module.locals.map((local) => [local, wish(local.name, "", "local")] as const),
    ...(module === context.root ? module.variables : []).map((each) => [each, wish(each.name, "", "var")] as const),
    ...module.resources.map((resource) => [resource, resourceWishes(resource)] as const),
    ...context.wiring
      .of(module)
      .configs.map((config) => [config, wish(`${config.name}_${config.alias ?? "default"}`, "", "provider")] as const),
  ]);
}

/** `aws_subnet.private` is `privateSubnet`, and `aws_vpc.this` is `vpc`. */
function resourceWishes({ mode, type, name: written }: Resource): string[] {
  const name = withoutHash(written);
  const suffix = mode === "managed" ? "resource" : mode;
  if (type === "terraform_data") return [camelCase(name), camelCase(name, "data")];
  const provider = impliedProviderName(type);
  const short = type.slice(provider.length + 1);
  // The types of `random` and `null` mean little without that word.
  const kind = /^(random|null|time)$/.test(provider) || short === "" ? type : short;
  const saysKind = new RegExp(`(^|[_-])${short.replace(/\W/g, ".")}s?($|[_-])`, "i").test(name);
  const stem = saysKind ? [name] : PLAIN_NAMES.test(name) || kind.endsWith(`_${name}`) ? [kind] : [name, kind];
  return [camelCase(...stem), camelCase(...stem, suffix)];
}

/** CDKTF ends a nested construct's name with a hash. */
function withoutHash(name: string): string {
  return name.replace(/(?<=.)_[\dA-F]{8}$/, "");
}
