import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { type Expression, stringLiteral } from "../../../lib/model/expression.js";
import type { Module, Settings } from "../../../lib/model/module.js";
import { wayFrom } from "../../../lib/model/paths.js";

/** The backend that keeps the state where it is, from a project in `projectRoot`. Absent if the state must move. */
export function backendOf({ settings: { backend }, directory }: Module, projectRoot: string): Settings["backend"] {
  if (backend?.type !== "local") return backend;
  const given = backend.body.arguments;
  if (given.length === 0) return undefined;
  const defaults = { path: "terraform.tfstate", workspace_dir: "terraform.tfstate.d" };
  const missing = Object.entries(defaults)
    .filter(([name]) => !given.some((argument) => argument.name === name))
    .filter(([name, path]) => name === "path" || existsSync(resolve(directory, path)))
    .map(([name, path]) => ({ name, value: stringLiteral(path), location: backend.location }));
  const moved = [...given, ...missing].map((argument) => ({
    ...argument,
    value: rebased(argument.value, directory, projectRoot),
  }));
  return { ...backend, body: { ...backend.body, arguments: moved } };
}

/** The relative path by which an engine that runs in `from` reaches `target`. */
export function routeTo(target: string, from: string): string {
  return wayFrom(from, target) || ".";
}

function rebased(path: Expression, from: string, to: string): Expression {
  const route = (target: string): string => routeTo(resolve(from, target), to);
  if (path.kind === "string") return isAbsolute(path.value) ? path : stringLiteral(route(path.value));
  const [first, ...rest] = path.kind === "template" ? path.parts : [];
  if (first?.kind !== "text" || isAbsolute(first.text)) return path;
  return { kind: "template", parts: [{ kind: "text", text: `${route(".")}/${first.text}` }, ...rest] };
}
