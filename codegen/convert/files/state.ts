import { existsSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import type { Body, Resource } from "../../../lib/model/blocks.js";
import { type Expression, stringLiteral } from "../../../lib/model/expression.js";
import type { Module, Settings } from "../../../lib/model/module.js";

const LOCAL_PATHS = ["path", "workspace_dir"];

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

/** A resource's body. If it reads a local state file, its path now starts where the engine will run. */
export function withStatePathRebased({ type, body }: Resource, from: string, to: string): Body {
  const backend = body.arguments.find(({ name }) => name === "backend")?.value;
  if (type !== "terraform_remote_state" || backend?.kind !== "string" || backend.value !== "local") return body;
  const moved = body.arguments.map((argument) => {
    if (argument.name !== "config" || argument.value.kind !== "object") return argument;
    const entries = argument.value.entries.map((entry) => {
      const isPath = entry.key.kind === "string" && LOCAL_PATHS.includes(entry.key.value);
      return isPath ? { ...entry, value: rebased(entry.value, from, to) } : entry;
    });
    return { ...argument, value: { ...argument.value, entries } };
  });
  return { ...body, arguments: moved };
}

function rebased(path: Expression, from: string, to: string): Expression {
  const route = (target: string): string => relative(to, resolve(from, target)).replaceAll(sep, "/") || ".";
  if (path.kind === "string") return isAbsolute(path.value) ? path : stringLiteral(route(path.value));
  const [first, ...rest] = path.kind === "template" ? path.parts : [];
  if (first?.kind !== "text" || isAbsolute(first.text)) return path;
  return { kind: "template", parts: [{ kind: "text", text: `${route(".")}/${first.text}` }, ...rest] };
}
