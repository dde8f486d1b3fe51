import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import * as assert from "uvu/assert";
import type { Diagnostic } from "../../lib/model/diagnostic.js";
import { synth } from "../support/cli.js";
import { enginesDirectory } from "../support/engines.js";
import { repositoryRoot, tempDirectory, tempProject, writeFiles } from "../support/files.js";

type Files = Record<string, string>;

/** An environment in which no engine can be found. */
export const NO_ENGINE = { env: { PATH: "" } };

export function moduleProject(config: object, files: Files = {}): string {
  return tempProject({ "synth.json": JSON.stringify(config, undefined, 2), ...files });
}

/** An entry with one stack, `dev`. Each of `classes` is imported from the bindings of its name in lower case. */
export function program(classes: readonly string[], body: string): string {
  const imports = classes.map((name) => `import { ${name} } from "./.gen/modules/${name.toLowerCase()}/index.js";`);
  return `import { App, Output, Stack, TerraformData, at, bind, defineModule, forward, t } from "tfsynth";
${imports.join(" ")}
const app = new App();
const stack = new Stack(app, "dev");
${body}
export default app;
`;
}

/** Runs the command, which must succeed. */
export function run(...args: Parameters<typeof synth>): ReturnType<typeof synth> {
  const result = synth(...args);
  assert.is(result.status, 0, `${result.stdout}\n${result.stderr}`);
  return result;
}

export function diagnosticsOf(project: string): Diagnostic[] {
  return JSON.parse(synth(project, ["--json"], NO_ENGINE).stdout).diagnostics;
}

/** Applies the project, and gives the value of its output `result`. */
export function applied(project: string, options?: Parameters<typeof synth>[2]): unknown {
  run(project, ["apply", "--strict", "--", "-auto-approve"], options);
  return JSON.parse(run(project, ["output", "--", "-json", "result"], options).stdout);
}

export function read(project: string, path: string): string {
  return readFileSync(join(project, path), "utf8");
}

/** The generated declarations are checked too. */
export function typeCheck(project: string, ...flags: string[]): void {
  const strict = { strict: true, noUncheckedIndexedAccess: true, exactOptionalPropertyTypes: true };
  const compilerOptions = { module: "nodenext", types: ["node"], ...strict };
  writeFiles(project, { "tsconfig.json": JSON.stringify({ compilerOptions, include: ["*.ts"] }) });
  const tsc = join(repositoryRoot, "node_modules", "typescript", "bin", "tsc");
  const args = [tsc, ...(flags.length > 0 ? flags : ["--noEmit"])];
  const { stdout, status } = spawnSync(process.execPath, args, { cwd: project, encoding: "utf8" });
  assert.equal([stdout, status], ["", 0]);
}

export function gitRepository(files: Files, tag?: string) {
  const directory = tempDirectory();
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  const git = (...args: string[]) => execFileSync("git", [...identity, ...args], { cwd: directory, stdio: "pipe" });
  const commit = (changed: Files, name?: string): void => {
    writeFiles(directory, changed);
    git("add", ".");
    git("commit", "-m", "Change");
    if (name) git("tag", name);
  };
  git("init");
  commit(files, tag);
  return { directory, source: `git::file://${directory}`, commit };
}

/** In a thread, since the tests block this one while a command runs. Its versions are the repository's tags. */
const REGISTRY = `
const { workerData: { directory, subfolder }, parentPort } = require("node:worker_threads");
const server = require("node:http").createServer((request, response) => {
  const [, version] = /^\\/acme\\/thing\\/any\\/(?:versions|(.+)\\/download)$/.exec(request.url) ?? [];
  if (!request.url.startsWith("/acme/thing/any/")) return response.writeHead(404).end();
  const source = "git::file://" + directory + "//" + subfolder + "?ref=" + version;
  if (version) return response.writeHead(204, { "X-Terraform-Get": source }).end();
  const tags = require("node:fs").readdirSync(directory + "/.git/refs/tags");
  response.setHeader("Content-Type", "application/json");
  response.end(JSON.stringify({ modules: [{ versions: tags.map((version) => ({ version })) }] }));
});
server.listen(0, "127.0.0.1", () => parentPort.postMessage(server.address().port));`;

/** Serves a subfolder of a repository on loopback. With the `host` block, the engine looks up no name. */
export async function startRegistry(directory: string, subfolder: string) {
  const worker = new Worker(REGISTRY, { eval: true, execArgv: [], workerData: { directory, subfolder } });
  const [port] = await once(worker, "message");
  worker.unref();
  const host = `host "registry.test" {\n  services = { "modules.v1" = "http://127.0.0.1:${port}/" }\n}\n`;
  const settings = tempDirectory({ "cli.tfrc": `${read(enginesDirectory, "cli.tfrc")}\n${host}` });
  return {
    source: "registry.test/acme/thing/any",
    options: { env: { TF_CLI_CONFIG_FILE: join(settings, "cli.tfrc"), NO_PROXY: "127.0.0.1" } },
    stop: () => worker.terminate(),
  };
}
