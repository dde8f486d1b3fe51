import { readFileSync } from "node:fs";
import { resolve } from "node:path";

/** One module that the engine has downloaded. */
export interface Installation {
  readonly source: string;
  readonly version: string | undefined;
  readonly directory: string;
}

/** Whether the engine reads a module with this source in place, as a path from the calling module. */
export function isLocalSource(source: string): boolean {
  return /^\.\.?[/\\]/.test(source);
}

/** Where the engine records what it has downloaded for the root module in `root`. */
export function manifestPath(root: string): string {
  return resolve(root, process.env.TF_DATA_DIR || ".terraform", "modules", "modules.json");
}

/** The installed modules by the names of the calls that lead to them, joined by dots. A damaged record lists none. */
export function readManifest(root: string): ReadonlyMap<string, Installation> {
  const installed = new Map<string, Installation>();
  try {
    for (const { Key, Source, Version, Dir } of JSON.parse(readFileSync(manifestPath(root), "utf8")).Modules) {
      const version = typeof Version === "string" ? Version : undefined;
      installed.set(Key, { source: String(Source), version, directory: resolve(root, Dir.replaceAll("\\", "/")) });
    }
  } catch {
    installed.clear();
  }
  return installed;
}

/** The folder into which the engine, run in `root`, has put the module of the call `name`. */
export function installedModule(root: string, name: string): string | undefined {
  return readManifest(root).get(name)?.directory;
}

/**
 * Whether an installation was made for this source. The engine records a longer form, with a host, a scheme or `.git`
 * added and the parts perhaps in another order, but it keeps every word.
 */
export function isSameSource(written: string, recorded: string): boolean {
  const words = (source: string): string[] => source.toLowerCase().match(/[a-z]+|\d+(?:\.\d+)*/g) ?? [];
  const kept = new Set(words(`${recorded} ${recorded.replace(/%([0-9a-f]{2})/gi, unescapeByte)}`));
  return words(written).every((word) => kept.has(word));
}

function unescapeByte(_escape: string, digits: string): string {
  return String.fromCharCode(Number.parseInt(digits, 16));
}
