import type { Type } from "../lib/model/type.js";

/** A Terraform type in TypeScript's syntax, on one line. It may name `SetOf`. */
export function typeScriptType(type: Type): string {
  switch (type.kind) {
    case "any":
      return "unknown";
    case "bool":
      return "boolean";
    case "list":
      return `${typeScriptType(type.element)}[]`;
    case "set":
      return `SetOf<${typeScriptType(type.element)}>`;
    case "map":
      return `Record<string, ${typeScriptType(type.element)}>`;
    case "tuple":
      return `[${type.elements.map(typeScriptType).join(", ")}]`;
    case "object": {
      const members = Array.from(type.attributes, ([name, attribute]) => {
        const key = /^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);
        return `${key}${attribute.optional ? "?" : ""}: ${typeScriptType(attribute.type)}`;
      });
      return members.length === 0 ? "Record<never, never>" : `{ ${members.join("; ")} }`;
    }
    default:
      return type.kind;
  }
}
