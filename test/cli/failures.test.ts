import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { synth } from "../support/cli.js";
import { tempProject } from "../support/files.js";
import { brief, diagnose, program } from "./support.js";

const main = (body: string, imports?: string) => ({ "main.ts": program(body, imports) });

const FAILURES: [title: string, files: Record<string, string>, ...expected: string[]][] = [
  ["no entry", {}, "error[project]: the entry main.ts does not exist", "synth init"],
  [
    "a misspelt entry",
    { "synth.json": '{\n  "entry": "mian.ts"\n}', "main.ts": "" },
    "synth.json:2:12",
    "did you mean main.ts?",
  ],
  ["a bad synth.json", { "synth.json": '{\n  "out": 1\n}', ...main("") }, 'synth.json:2:10 |   "out": 1'],
  [
    "a syntax error in an imported file",
    { ...main("", 'import "./lib/a.js";'), "lib/a.ts": "const é = import.meta.url +;" },
    "error[syntax]",
    "lib/a.ts:1:28 | const é",
  ],
  [
    "bindings that were never made",
    main('import * as aws from "./.gen/aws/index.js"; aws;'),
    "main.ts:3:22",
    "synth get",
  ],
  ["a package that is not installed", main('import "left-out";'), "main.ts:3:8", "npm install left-out"],
  [
    "a name that the library lacks",
    main('import { Stakc } from "tfsynth"; Stakc;'),
    "main.ts:3:",
    "did you mean Stack?",
  ],
  [
    "an exception",
    {
      ...main("fail();", 'import { fail } from "./a.js";'),
      "a.ts": "type A = 1;\nexport function fail() {\n  throw new RangeError('no');\n}",
    },
    "error[exception]: RangeError: no\n  a.ts:3:9 |",
    "called from\n    main.ts:3:1 | fail();",
  ],
  [
    "an exception in a module's build",
    main('const M = defineModule("m", { inputs: {}, build() {\nthrow new Error("no"); } });\nnew M(stack, "m", {});'),
    "error[exception]: no\n  main.ts:4:7",
  ],
  ["a thrown string", main('throw "no";'), "the program threw 'no'", "main.ts:3:1"],
  ["a rejection that nobody handles", main('Promise.reject(new Error("no"));'), "error[exception]: no", "main.ts:3:16"],
  ["a promise that never settles", main("await new Promise(() => {});"), "nothing will ever settle", "main.ts:3:1"],
  ["process.exit", main("process.exit(0);"), "called process.exit(0)", "main.ts:3:9"],
  ["endless recursion", main("const f = (): number => f() + 1; f();"), "Maximum call stack", "main.ts:3:"],
  [
    "a constant that is read too early",
    main('new TerraformData(stack, "a", { input: late });\nconst late = 1;'),
    "Cannot access 'late' before initialization",
    "main.ts:3:40",
  ],
  [
    "a reference in a plain template",
    main('const a = new TerraformData(stack, "a", {});\nconsole.log(`${a.id}`);'),
    "error[reference-as-value]",
    "main.ts:4:",
    "tpl",
  ],
  ["no app", { "main.ts": "export const x = 1;" }, "the entry exports no app", "main.ts:1:1", "export default app;"],
  [
    "an app under a name",
    { "main.ts": 'import { App } from "tfsynth"; export const infra = new App();' },
    "export default infra;",
  ],
  ["two apps", main("new App().synth();"), "more than one app"],
];

for (const [title, files, ...expected] of FAILURES) {
  test(`${title} is explained in terms of the user's files`, () => {
    const directory = tempProject(files);
    const { status, stdout, stderr } = synth(directory);
    for (const text of expected) assert.ok(stderr.includes(text), `no ${JSON.stringify(text)} in:\n${stderr}`);
    assert.not.match(stderr, /^\s+at |dist\/|tfsynth-\d/m);
    assert.equal([status, stdout, existsSync(join(directory, "synth.out"))], [1, "", false]);
  });
}

test("a failure to load is JSON too", () => {
  const { status, diagnostics } = diagnose(tempProject(main("const = 1;")));
  assert.equal([status, diagnostics.map(brief)], [1, ["syntax main.ts:3:7"]]);
});

test.run();
