import { SynthError } from "../../model/synth-error.js";
import { addClaim, liveClaims } from "./claims.js";
import { folderError, writingTo } from "./failure.js";

/** The sole right to write to a folder. */
export interface FolderLock {
  readonly folder: string;
  release(): void;
}

const PATIENCE_MS = 120_000;

/**
 * Makes `folder` if need be, and blocks until no other process holds its lock. A holder that was killed holds nothing.
 * Throws a `SynthError` on failure. Not reentrant.
 */
export function lockFolder(folder: string): FolderLock {
  return writingTo(folder, () => {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      // Each claims before it looks, so of two that overlap at least one sees the other and steps back.
      const claim = addClaim(folder, "writing");
      const rival = liveClaims(folder, "writing").find(({ file }) => file !== claim.file);
      if (!rival) return { folder, release: claim.release };
      claim.release();
      if (Date.now() > deadline) {
        const help = `wait for it to end; if it is not synth, delete ${rival.file}`;
        throw new SynthError([folderError(folder, `process ${rival.pid} is still writing to ${folder}`, help)]);
      }
      sleep(5 + Math.random() * 45);
    }
  });
}

function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}
