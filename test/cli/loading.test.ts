import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { bindingsProject } from "../support/bindings.js";
import { synth } from "../support/cli.js";
import { apply, engineTest } from "../support/engines.js";
import { tempDirectory, tempProject, writeFiles } from "../support/files.js";
import { brief, diagnose, outputsOf, program, writtenOutputs } from "./support.js";

const HELLO = program(`new Output(stack, "x", { value: new TerraformData(stack, "a", { input: "hello" }).output });`);

for (const [flags, file] of [
  [[], "main.tf.json"],
  [["--hcl"], "main.tf"],
] as const) {
  engineTest(test, `synth writes a ${file} that applies`, (engine) => {
    const directory = tempProject({ "main.ts": HELLO });
    assert.equal(synth(directory, [...flags]), { status: 0, stdout: "", stderr: "Wrote 1 stack to synth.out\n" });
    assert.equal(readdirSync(join(directory, "synth.out/dev")), [file]);
    assert.equal(apply(engine, join(directory, "synth.out/dev")), { x: "hello" });
  });
}

test("an ES module has top-level await, its own import.meta, tsconfig paths, JSON and computed imports", () => {
  const directory = tempProject({
    "tsconfig.json": '{ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } } // a comment',
    "lib/where.ts": "export const url: string = import.meta.url; export enum Size { Small = 'small' }",
    "data.json": '{ "n": 3 }',
    "late.mjs": "export default 'late';",
    "main.ts": program(
      `const name = ["./late", "mjs"].join(".");
       const value = [url, import.meta.url, Size.Small, data.n, (await import(name)).default, class Named {}.name];
       new Output(stack, "x", { value });`,
      `import { Size, url } from "@lib/where.js"; import data from "./data.json";`,
    ),
  });
  const urls = ["lib/where.ts", "main.ts"].map((file) => pathToFileURL(join(directory, file)).href);
  assert.equal(outputsOf(directory), { x: [...urls, "small", 3, "late", "Named"] });
});

test("a CommonJS project has require, __dirname and module.exports", () => {
  const directory = tempProject({
    "package.json": "{}",
    "lib/where.js": "module.exports = { folder: __dirname, json: require.resolve('../package.json') };",
    "main.ts": program(`new Output(stack, "x", { value: [require("./lib/where").folder, __filename] });`),
    "plain.js": `const { App, Output, Stack } = require("tfsynth");
      module.exports = new App();
      new Output(new Stack(module.exports, "dev"), "x", { value: require("./lib/where").json });`,
  });
  assert.equal(outputsOf(directory), { x: [join(directory, "lib"), join(directory, "main.ts")] });
  assert.equal(outputsOf(directory, ["plain.js"]), { x: join(directory, "package.json") });
});

test("text that looks like code stays as it is", () => {
  const body =
    'const script = `\nvar a = import.meta.url;\n${1}\nvar b = __dirname;`;\nnew Output(stack, "x", { value: script });';
  assert.equal(outputsOf(tempProject({ "main.ts": program(body) })), {
    x: "\nvar a = import.meta.url;\n1\nvar b = __dirname;",
  });
});

test("an entry that ends in app.synth(), even in a function that nobody awaits, obeys the flags", () => {
  const body = `(async () => {
    await new Promise((done) => setTimeout(done, 20));
    new Output(stack, "x", { value: 1 });
    app.synth();
    setInterval(() => {}, 1000);
  })();`;
  const directory = tempProject({ "main.ts": program(body).replace("export default app;", "") });
  assert.is(synth(directory, ["--out", "elsewhere"]).status, 0);
  assert.match(readFileSync(join(directory, "elsewhere/dev/main.tf.json"), "utf8"), '"x"');
  assert.not(existsSync(join(directory, "synth.out")));
});

test("the output goes to --out, else the app's outdir, else the folder in synth.json", () => {
  const directory = tempProject({
    "synth.json": '{ "entry": "src/a.ts", "out": "from-config" }',
    "src/a.ts": HELLO,
    "src/b.ts": HELLO.replace("new App()", 'new App({ outdir: "from-app" })'),
  });
  const inside = join(directory, "src");
  assert.is(synth(inside).stderr, "Wrote 1 stack to ../from-config\n");
  assert.is(synth(inside, ["b.ts"]).stderr, "Wrote 1 stack to ../from-app\n");
  assert.is(synth(inside, ["b.ts", "--out", "from-flag"]).stderr, "Wrote 1 stack to from-flag\n");
  for (const out of ["from-config", "from-app", "src/from-flag"]) assert.ok(existsSync(join(directory, out, "dev")));
});

test("with --json, nothing that the program or its tools print reaches standard output", () => {
  const body = `console.log("noise");
    execFileSync(process.execPath, ["-p", "'more noise'"], { stdio: "inherit" });
    new Output(stack, "x", { value: 1 });`;
  const directory = tempProject({ "main.ts": program(body, `import { execFileSync } from "node:child_process";`) });
  assert.equal(diagnose(directory), { status: 0, diagnostics: [] });
  assert.equal(writtenOutputs(directory), { x: 1 });
});

engineTest(
  test,
  "bindings that synth.json has moved on from are refused",
  () => {
    const directory = bindingsProject(["random"], { "main.ts": program("", 'import "./.gen/random/index.js";') });
    writeFiles(directory, {
      "synth.json": '{ "providers": { "random": { "source": "random", "version": "1.0.0" } } }',
    });
    assert.equal(diagnose(directory).diagnostics.map(brief), ["stale-bindings synth.json:1:28"]);
  },
  ["terraform"],
);

test("a clean run loads no ts-morph, and leaves no temporary file", () => {
  const body = `process.on("exit", () => console.log(Object.keys(createRequire(import.meta.url).cache).join("\\n")));`;
  const directory = tempProject({ "main.ts": program(body, `import { createRequire } from "node:module";`) });
  const TMPDIR = tempDirectory();
  const { stdout } = synth(directory, [], { env: { TMPDIR } });
  assert.match(stdout, "esbuild");
  assert.not.match(stdout, /ts-morph|json-schema-to-typescript/);
  assert.equal(readdirSync(TMPDIR), []);
});

test.run();
