// A process that writes a folder, and can be made to fail at a chosen operation. See `Job` in support.ts.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { SynthError } from "../../lib/model/synth-error.js";
import { lockFolder, replaceFolder, writeOutput } from "../../lib/synth/output-folder/index.js";
import type { Files, Job } from "./support.js";

const job: Job = JSON.parse(fs.readFileSync(process.argv[2] ?? "", "utf8"));
const NEED_ROOM = ["mkdirSync", "mkdtempSync", "writeFileSync", "renameSync"];
const operations = fs as unknown as Record<string, (...args: unknown[]) => unknown>;

let count = 0;
for (const name of job.fault === "full" ? NEED_ROOM : [...NEED_ROOM, "rmSync", "rmdirSync"]) {
  const original = operations[name];
  operations[name] = (...args) => {
    if (++count !== job.at) return original?.(...args);
    const [path, content, options] = args;
    if (name === "writeFileSync") original?.(path, String(content).slice(0, String(content).length / 2), options);
    if (job.fault === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC", syscall: name });
  };
}
syncBuiltinESMExports();

function perform(version: Files) {
  const files = new Map(Object.entries(version).map(([path, content]) => [path, { content }]));
  if (job.replace === undefined) return writeOutput(job.folder, files);
  try {
    const lock = lockFolder(job.folder);
    replaceFolder(lock, job.replace, files);
    lock.release();
    return [];
  } catch (cause) {
    if (cause instanceof SynthError) return cause.diagnostics;
    throw cause;
  }
}

console.log(JSON.stringify(job.versions.flatMap(perform)));
