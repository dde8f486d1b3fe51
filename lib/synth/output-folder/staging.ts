import { mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { BOOKKEEPING } from "./layout.js";
import type { FolderLock } from "./lock.js";

const STAGING = join(BOOKKEEPING, "staging");

/** Runs `action` with an empty folder on the same file system as the locked one, for what is not yet in place. */
export function withStaging<Result>(lock: FolderLock, action: (staging: string) => Result): Result {
  const staging = join(lock.folder, STAGING);
  discardStaging(lock);
  mkdirSync(staging);
  try {
    return action(staging);
  } finally {
    discardStaging(lock);
  }
}

/** A run that was killed leaves its staging folder behind. */
export function discardStaging({ folder }: FolderLock): void {
  rmSync(join(folder, STAGING), { recursive: true, force: true });
}

/** Renames, which is atomic, after making the folders that lead to `target`. */
export function move(source: string, target: string): void {
  mkdirSync(dirname(target), { recursive: true });
  renameSync(source, target);
}
