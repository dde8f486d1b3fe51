import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { repositoryRoot, writeFiles } from "../support/files.js";

export const COMPILERS = ["typescript", "typescript-5.9"] as const;

const STRICTEST = {
  module: "nodenext",
  target: "es2022",
  lib: ["es2023"],
  types: [],
  strict: true,
  noUncheckedIndexedAccess: true,
  exactOptionalPropertyTypes: true,
  noEmit: true,
};

/** What the compiler says about `files`. The bindings' own declarations are checked too, unless `options` skips them. */
export function typeErrors(project: string, files: string[], compiler: string = COMPILERS[0], options = {}): string {
  writeFiles(project, { "tsconfig.json": JSON.stringify({ compilerOptions: { ...STRICTEST, ...options }, files }) });
  const tsc = join(repositoryRoot, "node_modules", compiler, "bin", "tsc");
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, "--pretty", "false"], {
    cwd: project,
    encoding: "utf8",
  });
  return status === 0 ? "" : stdout + stderr || `${compiler} failed`;
}
