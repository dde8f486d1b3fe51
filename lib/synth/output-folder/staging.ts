import { mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { BOOKKEEPING } from "./layout.js";
import type { FolderLock } from "./lock.js";

/** Runs `action` with an empty folder on the same file system as the locked one, for what is not yet in place. */
export function withStaging<Result>({ folder }: FolderLock, action: (staging: string) => Result): Result {
  const staging = join(folder, BOOKKEEPING, "staging");
  // A run that was killed leaves its own behind.
  rmSync(staging, { recursive: true, force: true });
  mkdirSync(staging);
  try {
    return action(staging);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** Renames, which is atomic, after making the folders that lead to `target`. */
export function move(source: string, target: string): void {
  mkdirSync(dirname(target), { recursive: true });
  renameSync(source, target);
}
