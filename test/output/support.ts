import { spawn, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { writeOutput } from "../../lib/synth/output-folder/index.js";
import { repositoryRoot, tempDirectory } from "../support/files.js";

export type Files = Record<string, string>;

export function write(outdir: string, files: Files) {
  return writeOutput(outdir, new Map(Object.entries(files).map(([path, content]) => [path, { content }])));
}

/** Every file below `directory` but our own bookkeeping. */
export function contents(directory: string): Files {
  if (!existsSync(directory)) return {};
  const paths = readdirSync(directory, { recursive: true, encoding: "utf8" }).sort();
  return Object.fromEntries(
    paths
      .filter((path) => !path.startsWith(".tfsynth") && statSync(join(directory, path)).isFile())
      .map((path) => [path, readFileSync(join(directory, path), "utf8")]),
  );
}

export interface Job {
  folder: string;
  /** Written one after the other. */
  versions: Files[];
  /** Replaces this folder whole, in place of writing output. */
  replace?: string;
}

export interface Fault {
  kind: "kill" | "full";
  /** The operation that it strikes, counted from 1 among those that change something `within` a folder. */
  at: number;
  within: string;
}

const built = tempDirectory();
buildSync({
  entryPoints: ["writer", "strike"].map((name) => join(repositoryRoot, `test/output/${name}.ts`)),
  outdir: built,
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
});

/** The environment in which a Node process meets `fault`. */
export function struckBy(fault: Fault): NodeJS.ProcessEnv {
  return { NODE_OPTIONS: `--require ${JSON.stringify(join(built, "strike.cjs"))}`, FAULT: JSON.stringify(fault) };
}

/** The command line of a process that does `job` and prints its diagnostics as JSON. */
export function writerCommand(job: Job): [string, ...string[]] {
  const file = join(tempDirectory(), "job.json");
  writeFileSync(file, JSON.stringify(job));
  return [process.execPath, join(built, "writer.cjs"), file];
}

export function runWriter(job: Job, env: NodeJS.ProcessEnv = {}) {
  const [program, ...args] = writerCommand(job);
  return spawnSync(program, args, { encoding: "utf8", env });
}

export function startWriter(job: Job): Promise<string> {
  const [program, ...args] = writerCommand(job);
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] });
  return child.stdout.toArray().then((chunks) => chunks.join(""));
}
