import { execFile } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual, promisify } from "node:util";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cliPath, synth } from "../support/cli.js";
import { apply, engineTest } from "../support/engines.js";
import { tempDirectory, tempProject, writeFiles } from "../support/files.js";
import { contents, type Fault, type Files, struckBy } from "./support.js";

const PROGRAM = `
import { App, Output, Stack, TerraformData, asset, defineModule, fn } from "tfsynth";
const { VERSION = "old", STACK = "prod", MODULE = "inner", ASSET = "note.txt" } = process.env;
const Inner = defineModule(MODULE, { inputs: {}, build: () => ({ version: VERSION }) });
const app = new App();
const stack = new Stack(app, STACK);
new TerraformData(stack, "note", { input: fn.file(asset(ASSET)) });
new Output(stack, "versions", { value: [VERSION, new Inner(stack, "inner", {}).version] });
export default app;`;

/** Every moment is tried on the functions that the commands call. Through a command, only by `npm run test:deploy`. */
const STRIDE = process.env.TFSYNTH_ALL_DEPLOY ? 1 : 7;

function newProject(files: Files = {}) {
  const root = tempProject({ "main.ts": PROGRAM, "note.txt": "note", ...files });
  const run = (status: number, args: string[] = [], env: NodeJS.ProcessEnv = {}) => {
    const result = synth(root, args, { env });
    assert.is(result.status, status, result.stdout + result.stderr);
    return result.stderr;
  };
  return { root, out: join(root, "synth.out"), run };
}

/** Runs the command on a `folder` that `restore` has reset, struck later each time, and yields what it leaves. */
function* wrecksOf(root: string, args: string[], folder: string, restore: () => void) {
  for (const kind of ["kill", "full"] satisfies Fault["kind"][]) {
    for (let at = 1; ; at += STRIDE) {
      restore();
      const { status, stderr } = synth(root, args, {
        env: { VERSION: "new", ...struckBy({ kind, at, within: folder }) },
      });
      if (status === 0) {
        assert.ok(at > 5, "too few operations were struck");
        break;
      }
      if (kind === "kill") assert.is(status, null, stderr);
      else assert.match(stderr, /error\[output-folder\].*free some space/s);
      yield contents(folder);
    }
  }
}

/** Everything in a folder, our bookkeeping included. */
function snapshot(folder: string) {
  const bookkeeping = Object.entries(contents(join(folder, ".tfsynth"))).map(([path, text]) => [
    `.tfsynth/${path}`,
    text,
  ]);
  const files = { ...contents(folder), ...Object.fromEntries(bookkeeping) };
  return () => {
    rmSync(folder, { recursive: true });
    writeFiles(folder, files);
  };
}

test("synth, killed or out of room, leaves the old output, the new, or one that engines refuse", () => {
  const { root, out, run } = newProject();
  run(0, [], { VERSION: "new" });
  const fresh = contents(out);
  run(0);
  const old = contents(out);
  let guarded = 0;
  for (const wreck of wrecksOf(root, [], out, snapshot(out))) {
    if ("prod/tfsynth-unfinished.tf" in wreck) {
      guarded++;
      run(0);
      assert.equal(contents(out), old);
    } else assert.ok(isDeepStrictEqual(wreck, old) || isDeepStrictEqual(wreck, fresh), JSON.stringify(wreck));
  }
  assert.ok(guarded > 0);
});

test("synth get, killed or out of room, leaves the old bindings, the new, or none", () => {
  const schema = (name: string) => {
    const block = { attributes: { [name]: { type: "string", optional: true } } };
    const provider = { provider: { block: {} }, resource_schemas: { acme_thing: { block } } };
    return JSON.stringify({ format_version: "1.0", provider_schemas: { "registry.terraform.io/acme/acme": provider } });
  };
  const config = JSON.stringify({ providers: { acme: { source: "acme/acme" } } });
  const { root, run } = newProject({ "synth.json": config, "old.json": schema("old"), "new.json": schema("fresh") });
  const gen = join(root, ".gen");
  const versions = ["new.json", "old.json"].map((file) => {
    run(0, ["get", "--schema", file]);
    return contents(join(gen, "acme"));
  });
  assert.not.equal(versions[0], versions[1]);
  for (const _ of wrecksOf(root, ["get", "--schema", "new.json"], gen, snapshot(gen))) {
    assert.ok([...versions, {}].some((version) => isDeepStrictEqual(contents(join(gen, "acme")), version)));
  }
});

engineTest(test, "runs at once leave the output of one of them", async (engine) => {
  const { root, out } = newProject();
  const start = (VERSION: string) =>
    promisify(execFile)(process.execPath, [cliPath], { cwd: root, env: { ...process.env, VERSION } });
  await Promise.all(["a", "b", "c"].map(start));
  assert.match(String(apply(engine, join(out, "prod")).versions), /^([abc]),\1$/);
});

engineTest(test, "switching between JSON and HCL leaves no stale file, and harms nothing else", (engine) => {
  const { out, run } = newProject();
  const configuration = () => Object.keys(contents(out)).filter((path) => path.includes("main.tf"));
  run(0);
  apply(engine, join(out, "prod"));
  writeFiles(out, { "prod/mine.tf": 'output "mine" { value = 1 }\n' });
  run(0, ["--hcl"], { VERSION: "new", MODULE: "other" });
  assert.equal(configuration(), ["prod/main.tf", "prod/modules/other/main.tf"]);
  assert.equal(apply(engine, join(out, "prod")), { mine: 1, versions: ["new", "new"] });
  run(0);
  assert.equal(configuration(), ["prod/main.tf.json", "prod/modules/inner/main.tf.json"]);
});

test("a removed stack's folder is reported, and kept while it holds a file that we did not write", () => {
  const { out, run } = newProject();
  run(0);
  writeFiles(out, { "prod/terraform.tfstate": "state" });
  assert.match(run(0, [], { STACK: "dev" }), "stack prod is no longer in the app; its folder is kept");
  assert.is(contents(out)["prod/terraform.tfstate"], "state");
  rmSync(join(out, "prod/terraform.tfstate"));
  assert.match(run(0, [], { STACK: "dev" }), "its folder is removed");
  assert.equal(readdirSync(out).sort(), [".tfsynth", "dev"]);
});

test("no id, module name or asset path leads outside the output folder", () => {
  const { root, run } = newProject();
  const outside = tempDirectory({ "secret.txt": "secret" });
  const around = tempDirectory();
  const out = ["--out", join(around, "deep/down/out")];
  for (const name of ["../../up", join(around, "absolute")]) {
    for (const key of ["STACK", "MODULE"]) assert.match(run(1, out, { [key]: name }), "error[invalid-name]");
  }
  synth(root, out, { env: { ASSET: `../${outside.slice(dirname(outside).length + 1)}/secret.txt` } });
  assert.equal(
    Object.keys(contents(around)).filter((path) => !/^deep\/down\/out\/(prod|\.tfsynth)\//.test(path)),
    [],
  );
  assert.equal(contents(outside), { "secret.txt": "secret" });
});

test("--out . harms no file of the user's", () => {
  const { root, run } = newProject({ "prod/README.md": "mine", "dev/main.tf.json": "mine" });
  run(0, ["--out", "."]);
  run(0, ["--out", ".", "--hcl"]);
  assert.match(run(1, ["--out", "."], { STACK: "dev" }), "dev/main.tf.json is in the way");
  assert.match(run(0, ["--out", "."], { STACK: "test" }), "its folder is kept");
  assert.is(contents(join(root, "prod"))["README.md"], "mine");
  assert.equal(contents(join(root, "dev")), { "main.tf.json": "mine" });
});

test.run();
