import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { engineEnv } from "./engines.js";
import { repositoryRoot } from "./files.js";

export const cliPath = join(repositoryRoot, "dist", "cli.js");

/** Runs the built `synth` command in `directory`. */
export function synth(
  directory: string,
  args: string[] = [],
  options: { env?: NodeJS.ProcessEnv; input?: string } = {},
) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [cliPath, ...args], {
    cwd: directory,
    env: { ...engineEnv, ...options.env },
    input: options.input ?? "",
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  return { status, stdout, stderr };
}
