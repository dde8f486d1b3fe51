import { type Expression, reference, stringLiteral } from "../../model/expression.js";
import type { RequiredProvider, Settings } from "../../model/module.js";
import type { BlockWriter } from "./block.js";
import { valueText } from "./layout.js";
import { type Assignment, braces, INDENT } from "./lines.js";

export function writeSettings(out: BlockWriter, settings: Settings): void {
  const { requiredVersion, requiredProviders, backend, cloud, other } = settings;
  if (requiredVersion === undefined && requiredProviders.length === 0 && !backend && !cloud && !other) return;
  out.block(["terraform"], settings, (it) => {
    it.constant("required_version", requiredVersion);
    if (requiredProviders.length > 0) {
      it.block(["required_providers"], {}, (list) => {
        for (const each of requiredProviders) list.raw(each.name, requirementText(each, list.indent), each.comments);
      });
    }
    if (backend) it.block(["backend", backend.type], backend, (inside) => inside.body(backend.body));
    if (cloud) it.block(["cloud"], cloud, (inside) => inside.body(cloud.body));
    it.body(other);
  });
}

function requirementText({ name, source, version, aliases }: RequiredProvider, indent: string): string {
  const entries: Assignment[] = [];
  const add = (key: string, value: Expression): unknown =>
    entries.push({ name: key, text: valueText(value, indent + INDENT) });
  if (source !== undefined) add("source", stringLiteral(source));
  if (version !== undefined) add("version", stringLiteral(version));
  if (aliases.length > 0) {
    add("configuration_aliases", { kind: "tuple", items: aliases.map((alias) => reference(name, alias)) });
  }
  return braces(entries, indent);
}
