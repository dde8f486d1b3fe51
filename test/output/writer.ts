// A process that writes a folder. See `Job` in support.ts.
import fs from "node:fs";
import { SynthError } from "../../lib/model/synth-error.js";
import { lockFolder, replaceFolder, writeOutput } from "../../lib/synth/output-folder/index.js";
import type { Files, Job } from "./support.js";

const job: Job = JSON.parse(fs.readFileSync(process.argv[2] ?? "", "utf8"));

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
