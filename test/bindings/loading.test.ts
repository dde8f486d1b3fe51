import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addBindings, bindingsProject } from "../support/bindings.js";
import { synth } from "../support/cli.js";
import { apply, engineTest } from "../support/engines.js";
import { tempProject, writeFiles } from "../support/files.js";
import { COMPILERS, typeErrors } from "./compilers.js";

const PROGRAM = `
import { App, Output, Stack, cond, fn, forList, op } from "tfsynth";
import * as local from "./.gen/local/index.js";
import { Static, fn as time } from "./.gen/time/index.js";
import * as tls from "./.gen/tls/index.js";

const app = new App();
const stack = new Stack(app, "s");
new tls.Provider(stack, "tls", { proxy: { from_env: false } });
const moment = new Static(stack, "moment", { rfc3339: "2020-02-03T04:05:06Z" });
const key = new tls.PrivateKey(stack, "key", { algorithm: "ED25519" });
new tls.ephemeral.PrivateKey(stack, "key", { algorithm: "ED25519" });
const subject: tls.CertRequest.SubjectArgs = { common_name: fn.tostring(moment.year) };
const requests: tls.CertRequest[] = [
  subject,
  [subject],
  cond(op.gt(moment.day, 0), subject, null),
  fn.concat(forList(["2020"], (name) => ({ common_name: name })), []),
].map((given, index) => new tls.CertRequest(stack, "r" + index, { private_key_pem: key.private_key_pem, subject: given }));
const file = new local.File(stack, "file", { filename: "note.txt", content: "written" });
new Output(stack, "names", { value: requests.map((request) => request.subject[0].common_name) });
new Output(stack, "month", { value: time.rfc3339_parse(moment.rfc3339).month_name });
new Output(stack, "note", { value: new local.data.File(stack, "file", { filename: file.filename }, { dependsOn: [file] }).content });
export default app;
`;

const OUTPUTS = { month: "February", names: ["2020", "2020", "2020", "2020"], note: "written" };

function synthesized(project: string): string {
  const { status, stderr } = synth(project);
  assert.is(status, 0, stderr);
  return join(project, "synth.out", "s");
}

for (const [engine, type, compiler] of [
  ["terraform", "module", COMPILERS[0]],
  ["tofu", "commonjs", COMPILERS[1]],
] as const) {
  engineTest(
    test,
    `a project of type ${type} type-checks and applies`,
    () => {
      const project = bindingsProject(["local", "time", "tls"], {
        "package.json": JSON.stringify({ type }),
        "main.ts": PROGRAM,
      });
      assert.is(typeErrors(project, ["main.ts"], compiler), "");
      assert.equal(apply(engine, synthesized(project)), OUTPUTS);

      const script =
        'import { Static, Provider } from "./.gen/time/index.js"; console.log(typeof Static, typeof Provider);';
      writeFiles(project, { "plain.mjs": script });
      const { stdout, stderr } = spawnSync(process.execPath, ["plain.mjs"], { cwd: project, encoding: "utf8" });
      assert.is(stdout, "function function\n", stderr);
    },
    [engine],
  );
}

engineTest(test, "published components bring their own bindings, as files or bundled", (engine) => {
  const component = tempProject({
    "package.json": '{ "main": "index.js" }',
    "index.js": `const random = require("./.gen/random/index.js");
      exports.seven = (scope, id) => new random.Integer(scope, id, { min: 7, max: 7 }).result;`,
  });
  addBindings(component, ["random"]);
  const project = bindingsProject(["random"], {
    "node_modules/bundled/package.json": '{ "main": "index.js" }',
    "main.ts": `
      import { App, Output, Stack, op } from "tfsynth";
      import * as asFiles from "as-files";
      import * as bundled from "bundled";
      import * as random from "./.gen/random/index.js";
      const app = new App();
      const stack = new Stack(app, "s");
      new random.Provider(stack, "random");
      const sum = op.add(asFiles.seven(stack, "a"), bundled.seven(stack, "b"));
      new Output(stack, "sum", { value: new random.Integer(stack, "c", { min: sum, max: sum }).result });
      export default app;`,
  });
  for (const name of ["package.json", "index.js", ".gen"]) {
    cpSync(join(component, name), join(project, "node_modules/as-files", name), { recursive: true });
  }
  const outfile = join(project, "node_modules/bundled/index.js");
  buildSync({
    entryPoints: [join(component, "index.js")],
    outfile,
    bundle: true,
    platform: "node",
    packages: "external",
  });

  const folder = synthesized(project);
  const { terraform } = JSON.parse(readFileSync(join(folder, "main.tf.json"), "utf8"));
  assert.equal(terraform.required_providers, { random: { source: "hashicorp/random" } });
  assert.equal(apply(engine, folder), { sum: 14 });
});

engineTest(
  test,
  "a provider may have a name that its types do not start with",
  (engine) => {
    const project = tempProject({
      "synth.json": JSON.stringify({ engine, providers: { "time-beta": { source: "hashicorp/time" } } }),
      "main.ts": `
      import { App, Output, Stack } from "tfsynth";
      import * as time from "./.gen/time-beta/index.js";
      const app = new App();
      const stack = new Stack(app, "s");
      const moment = new time.Static(stack, "moment", { rfc3339: "2020-02-03T04:05:06Z" });
      new Output(stack, "day", { value: time.fn.rfc3339_parse(moment.rfc3339).day });
      export default app;`,
    });
    assert.is(synth(project, ["get"]).status, 0);
    assert.equal(apply(engine, synthesized(project)), { day: 3 });
  },
  ["tofu"],
);

test("bindings of another format say to run synth get", () => {
  const project = tempProject({
    ".gen/x/index.js": 'import { runtime } from "tfsynth/bindings";\nexport const X = runtime(2).provider();',
    "main.ts": 'import { X } from "./.gen/x/index.js";\nexport default X;',
  });
  const { status, stderr } = synth(project);
  assert.is(status, 1);
  assert.match(stderr, /error\[stale-bindings\]: these bindings have format 2.*\n\s+\.gen\/x\/index\.js:2:/);
  assert.match(stderr, "run `npx synth get`");
});

test.run();
