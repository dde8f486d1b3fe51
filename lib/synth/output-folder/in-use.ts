import { join } from "node:path";
import type { Diagnostic } from "../../model/diagnostic.js";
import { addClaim, type Claim, liveClaims } from "./claims.js";
import { readIfPresent } from "./disk.js";
import { folderError, writingTo } from "./failure.js";

/** Keeps other processes from changing the files of `stacks` until the claim is released or process `pid` ends. */
export function markInUse(outdir: string, stacks: readonly string[], pid?: number): Claim {
  return writingTo(outdir, () => addClaim(outdir, "running", stacks.join("\n"), pid));
}

/** An error for each of `stacks` that another process has marked. */
export function checkNotInUse(outdir: string, stacks: ReadonlySet<string>): Diagnostic[] {
  const users = new Map<string, number>();
  for (const { file, pid, ours } of liveClaims(outdir, "running")) {
    if (ours) continue;
    for (const stack of readIfPresent(file)?.split("\n") ?? []) if (stacks.has(stack)) users.set(stack, pid);
  }
  return [...users].map(([stack, pid]) =>
    folderError(
      join(outdir, stack),
      `the files of stack ${stack} cannot change while process ${pid} runs the engine on them`,
      "run the command again when that process has ended",
    ),
  );
}
