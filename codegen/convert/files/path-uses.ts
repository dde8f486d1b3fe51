import { resolve } from "node:path";
import type { Body } from "../../../lib/model/blocks.js";
import { type Expression, withoutParentheses } from "../../../lib/model/expression.js";
import type { Module } from "../../../lib/model/module.js";
import { attributeName, resolveReference } from "../../../lib/model/resolve.js";
import { forEachBodyValue } from "../../../lib/model/walk.js";
import { ownModules } from "../requirements.js";

/**
 * What is done with a path. A file function only `read`s the file; a provider is `given` the path, and may store it;
 * a file that is `written` is no asset, even if an earlier apply has left it there.
 */
export type PathUse = "read" | "given" | "written";

const READS_FILE = /^(core::)?(file(base64(sha256|sha512)?|exists|md5|set|sha1|sha256|sha512)?|templatefile)$/;
const PASSES_PATH_ON = /^(core::)?(abspath|pathexpand|coalesce|try|format)$/;
const NAMES_A_PATH = /(^|_)(file|filename|path|dir|directory|source|scripts?|chart)$/;

/** Finds the expressions that are used as paths, through the locals that hold them. */
export class PathUses {
  readonly #uses = new Map<Expression, PathUse>();
  readonly #written = new Set<string>();

  constructor(private readonly root: Module) {
    const modules = ownModules(root);
    for (const module of modules) {
      for (const { type, mode, body, provisioners } of module.resources) {
        const writes = mode === "managed" && /^local_(sensitive_)?file$/.test(type) ? "filename" : "output_path";
        const given = (provisioners ?? []).flatMap((provisioner) => provisioner.arguments);
        this.#markArguments({ ...body, arguments: [...body.arguments, ...given] }, module, writes);
      }
      for (const { body } of module.providers) this.#markArguments(body, module);
      for (const call of module.calls) this.#markArguments({ arguments: call.arguments, blocks: [] }, module);
    }
  }

  /** To be called for each call before its arguments are asked about. Locals are settled by a first writing. */
  noteCall(node: Expression, module: Module): void {
    if (node.kind === "call" && READS_FILE.test(node.name) && node.args[0]) this.#mark(node.args[0], module, "read");
  }

  of(node: Expression): PathUse | undefined {
    return this.#uses.get(node);
  }

  isWritten(absolutePath: string): boolean {
    return this.#written.has(absolutePath);
  }

  /** The folder that `path.module`, `path.root` or `path.cwd` was. */
  folderOf(written: Expression, module: Module): string | undefined {
    const node = withoutParentheses(written);
    if (node.kind !== "reference" || node.root !== "path") return undefined;
    return attributeName(node.steps[0]) === "module" ? module.directory : this.root.directory;
  }

  #markArguments(body: Body, module: Module, writes?: string): void {
    forEachBodyValue(body, (value, { name }) => {
      if (name === writes) this.#mark(value, module, "written");
      else if (NAMES_A_PATH.test(name)) this.#mark(value, module, "given");
    });
  }

  /** Marks what the path in `start` begins with. */
  #mark(start: Expression, module: Module, use: PathUse): void {
    const pending = [start];
    const seen = new Set<Expression>();
    for (let node = pending.pop(); node; node = pending.pop()) {
      const known = this.#uses.get(node);
      if (seen.has(node) || known === use) continue;
      seen.add(node);
      if (known === undefined || use === "written") this.#uses.set(node, use);
      if (use === "written") this.#noteWritten(node, module);
      pending.push(...beginningsOf(node, module));
    }
  }

  #noteWritten(node: Expression, module: Module): void {
    if (node.kind === "string") this.#written.add(resolve(this.root.directory, node.value));
    const [first, second, third] = node.kind === "template" ? node.parts : [];
    const folder = first?.kind === "interpolation" && this.folderOf(first.value, module);
    if (folder && second?.kind === "text" && !third) this.#written.add(resolve(folder + second.text));
  }
}

function beginningsOf(node: Expression, module: Module): readonly Expression[] {
  switch (node.kind) {
    case "parentheses":
      return [node.inner];
    case "conditional":
      return [node.whenTrue, node.whenFalse];
    case "tuple":
      return node.items;
    case "template":
      return node.parts[0]?.kind === "interpolation" ? [node.parts[0].value] : [];
    case "call":
      if (/^(core::)?join$/.test(node.name) && node.args[1]?.kind === "tuple") return node.args[1].items.slice(0, 1);
      if (!PASSES_PATH_ON.test(node.name)) return [];
      if (!node.name.endsWith("format")) return node.args;
      return node.args[0]?.kind === "string" && /^%[sv]/.test(node.args[0].value) ? node.args.slice(1, 2) : [];
    case "reference": {
      const target = resolveReference(module, node);
      return target.kind === "local" && target.rest.length === 0 ? [target.local.value] : [];
    }
    default:
      return [];
  }
}
