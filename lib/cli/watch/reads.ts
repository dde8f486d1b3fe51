import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { announcePaths } from "../subprocess.js";

const READERS: readonly [holder: object, name: string][] = [
  [fs, "readFileSync"],
  [fs, "readFile"],
  [fs.promises, "readFile"],
];

/** Runs `action`, and tells the watcher of each file in `root` that it reads whole, as a program does its YAML. */
export async function announcingReads<Result>(root: string, action: () => Promise<Result>): Promise<Result> {
  let active = true;
  const seen = new Set<string>();
  const note = (target: unknown): void => {
    const path = target instanceof URL && target.protocol === "file:" ? fileURLToPath(target) : target;
    if (!active || typeof path !== "string") return;
    const file = resolve(path);
    if (seen.has(file) || !file.startsWith(root + sep) || file.includes(`${sep}node_modules${sep}`, root.length))
      return;
    seen.add(file);
    announcePaths("inputs", [file]);
  };
  for (const [holder, name] of READERS) {
    const read = Reflect.get(holder, name);
    Reflect.set(holder, name, function (this: unknown, ...args: unknown[]) {
      note(args[0]);
      return read.apply(this, args);
    });
  }
  syncBuiltinESMExports();
  try {
    return await action();
  } finally {
    active = false;
  }
}
