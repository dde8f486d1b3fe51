import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { tempDirectory, writeFiles } from "../support/files.js";
import { packedTarball } from "../support/package.js";
import { type Cost, compare, describe, type Job, runOnce, times } from "./measure.js";
import { earlier } from "./programs/earlier.js";
import { bin, CDKTN, env, install, newerNode, onNewerNode, ours, peers, run, shape } from "./workspace.js";

/** The work, our cost, the peer and its cost, and the ratios. */
type Row = readonly string[];

export const PEER_COLUMNS = ["Work", "tfsynth", "Peer", "The peer's cost", "Faster", "Less memory"];

function row(work: string, own: Cost, peer: string, theirs: Cost, notes = ["", ""]): Row {
  const ratios = [times(theirs.seconds, own.seconds), times(theirs.megabytes, own.megabytes)];
  return [work, describe(own) + notes[0], peer, describe(theirs) + notes[1], ...ratios];
}

function megabytesIn(folder: string): number {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.reduce((sum, entry) => sum + statSync(join(entry.parentPath, entry.name)).size, 0) / 2 ** 20;
}

function removing(folder: string, job: Job): Job {
  return { ...job, before: () => rmSync(join(job.directory, folder), { recursive: true, force: true }) };
}

function withBindings(directory: string, command: string): string {
  if (!existsSync(join(directory, ".gen"))) runOnce(onNewerNode(bin(directory, command, "get")));
  return directory;
}

function get(): Row[] {
  const [warm, peer] = [bin(ours(), "synth", "get"), bin(peers(), "cdktn", "get")].map(onNewerNode);
  const [own, unchanged, theirs] = compare(
    removing(".gen", warm),
    // With no engine on its PATH, it cannot have started one.
    { ...warm, env: { ...env, PATH: newerNode() }, prints: /up to date/ },
    removing(".gen", peer),
  );
  const written = [warm, peer].map(
    ({ directory }) => `, ${megabytesIn(join(directory, ".gen")).toFixed(1)} MB written`,
  );
  return [
    row("`synth get` for aws, cold", own, "`cdktn get`", theirs, written),
    row("`synth get` with nothing changed", unchanged, "Our cold run", own),
  ];
}

function aws(): Row[] {
  const [own, theirs] = compare(
    removing("synth.out", onNewerNode(bin(withBindings(ours(), "synth"), "synth"))),
    removing("cdktf.out", onNewerNode(bin(withBindings(peers(), "cdktn"), "cdktn", "synth"))),
  );
  return [row("Synthesize the AWS example", own, "`cdktn synth`, with tsx and deep imports", theirs)];
}

function resources(): Row[] {
  const script = (name: string): Job => ({
    directory: peers(),
    command: ["node", `programs/${name}-resources.js`],
    env: { ...env, SIZE: "50000", CDKTN_DISABLE_CREATION_STACK: "1" },
  });
  const [own, cdktn, generator] = compare(shape("resources", 50_000), script("cdktn"), script("generator"));
  return [
    row("50,000 resources", own, "cdktn in its fastest form", cdktn),
    row("50,000 resources", own, "terraform-generator, which checks nothing", generator),
  ];
}

function cycle(): Row[] {
  const size = 10_000;
  const blocks = Array.from({ length: size }, (_, position) => {
    const input = (position === 0 ? [size - 1] : earlier(position)).map((other) => `\${terraform_data.r${other}.id}`);
    return [`r${position}`, { input }];
  });
  const directory = tempDirectory({
    "main.tf.json": JSON.stringify({ resource: { terraform_data: Object.fromEntries(blocks) } }),
  });
  const [own, theirs] = compare(
    { ...shape("cycle", size), status: 1, prints: /error\[cycle\]/ },
    { directory, command: ["terraform", "validate"], env, status: 1, prints: /Cycle:/ },
  );
  return [row("Report a cycle among 10,000 resources", own, "`terraform validate`", theirs)];
}

/** The peer imports its prebuilt provider. What `cdktn get` writes is source, which takes the compiler minutes. */
function types(): Row[] {
  const peer = peers();
  const whole = readFileSync(join(peer, "main.ts"), "utf8").replace(
    /import \{ (\w+) \} from "\.\/\.gen\/providers\/aws\/(.*)";/g,
    (_, name, file) =>
      `import ${name} = aws.${file.replace(/-(.)/g, (_: string, c: string) => c.toUpperCase())}.${name};`,
  );
  writeFiles(peer, { "whole.ts": `import * as aws from "@cdktn/provider-aws";\n${whole}` });
  const flags = [
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--target",
    "es2022",
    "--lib",
    "es2023",
    "--module",
    "nodenext",
  ];
  const [own, theirs] = compare(
    bin(withBindings(ours(), "synth"), "tsc", ...flags, "main.ts"),
    bin(peer, "tsc", ...flags, "whole.ts"),
  );
  return [
    row("`tsc` 5.9 on the AWS example, importing the whole provider", own, "cdktn with its prebuilt provider", theirs),
  ];
}

function check(): Row[] {
  const source = process.env.TFSYNTH_BENCH_MODULE;
  if (source === undefined) {
    console.error("SKIPPED: check needs TFSYNTH_BENCH_MODULE, the folder of a checkout of terraform-aws-vpc");
    return [];
  }
  const directory = tempDirectory();
  cpSync(source, directory, { recursive: true });
  run(directory, "terraform", "init", "-backend=false");
  const [own, theirs] = compare(bin(ours(), "synth", "check", directory), {
    directory,
    command: ["terraform", "validate"],
    env,
  });
  return [row("`synth check` on terraform-aws-vpc", own, "`terraform validate`", theirs)];
}

function installation(): Row[] {
  const [own, theirs] = [[packedTarball()], CDKTN].map((packages) => {
    const directory = install(packages);
    const count = run(directory, "npm", "ls", "--all", "--parseable").trim().split("\n").length - 1;
    return `${count} packages, ${Math.round(megabytesIn(join(directory, "node_modules")))} MB`;
  });
  return [["Install", own, "cdktn with its command", theirs, "", ""]];
}

export const PEER_ROWS: Record<string, () => Row[]> = { get, aws, resources, cycle, types, check, installation };
