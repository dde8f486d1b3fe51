import { type Diagnostic, hasErrors } from "../../model/diagnostic.js";
import type { OutputFile } from "../../model/files.js";
import { SynthError } from "../../model/synth-error.js";
import { findChanges } from "./changes.js";
import { Disk } from "./disk.js";
import { writingTo } from "./failure.js";
import { checkNotInUse } from "./in-use.js";
import { type FolderLock, lockFolder } from "./lock.js";
import { printManifest, readManifest } from "./manifest.js";
import { checkPaths } from "./paths.js";
import { discardStaging } from "./staging.js";
import { swap } from "./swap.js";

/**
 * Makes the output folder hold `files`, by path with `/` between its parts, and no other file that we wrote.
 * Everything else in it is left alone. Failures are returned, not thrown.
 * `afterwards` runs before any other process can write to the folder again.
 */
export function writeOutput(
  outdir: string,
  files: ReadonlyMap<string, OutputFile>,
  afterwards?: () => void,
): Diagnostic[] {
  try {
    const lock = lockFolder(outdir);
    try {
      const diagnostics = writingTo(outdir, () => update(lock, files));
      afterwards?.();
      return diagnostics;
    } finally {
      lock.release();
    }
  } catch (cause) {
    if (cause instanceof SynthError) return [...cause.diagnostics];
    throw cause;
  }
}

function update(lock: FolderLock, files: ReadonlyMap<string, OutputFile>): Diagnostic[] {
  discardStaging(lock);
  const disk = new Disk(lock.folder);
  const badPaths = checkPaths(disk, new Set(files.keys()));
  if (badPaths.length > 0) return badPaths;

  const previous = readManifest(lock.folder);
  const changes = findChanges(disk, previous, files);
  const diagnostics = [...changes.diagnostics, ...checkNotInUse(lock.folder, changes.stacks)];
  // The warnings tell of changes, and after an error none is made.
  if (hasErrors(diagnostics)) return diagnostics.filter(({ severity }) => severity === "error");
  if (changes.stacks.size === 0 && printManifest(previous) === printManifest(changes.manifest)) return diagnostics;
  return [...diagnostics, ...swap(lock, previous, changes)];
}
