import { readFileSync } from "node:fs";
import { join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { DIAGNOSTIC_CODES } from "../../lib/model/diagnostic.js";
import { synth } from "../support/cli.js";
import { apply, engineTest, runEngine } from "../support/engines.js";
import { repositoryRoot, tempProject } from "../support/files.js";

const test = suite("docs/diagnostics.md");

const readDoc = (name: string) => readFileSync(join(repositoryRoot, "docs", name), "utf8");
const page = readDoc("diagnostics.md");

/** The code blocks of an entry: the mistake, what synth says about it, and the mended program. */
function example(code: string) {
  const entry = page.split(/^### /m).find((each) => each.startsWith(`${code}\n`)) ?? "";
  const [mistake = "", report = "", program = ""] = [...entry.matchAll(/^```\w+\n(.*?)^```/gms)].map(
    ([, text]) => text,
  );
  return { mistake, report, program };
}

function synthesized(program: string): string {
  const project = tempProject({ "main.ts": program });
  const { status, stderr } = synth(project, ["--strict"]);
  assert.is(status, 0, stderr);
  return join(project, "synth.out", "dev");
}

test("there is an entry for every code, and for nothing else", () => {
  const entries = [...page.matchAll(/^### (.*)$/gm)].map(([, code]) => code);
  assert.equal(entries.sort(), [...DIAGNOSTIC_CODES].sort());
});

test("every link leads to a heading", () => {
  for (const [link, file = "", anchor] of page.matchAll(/\]\(([\w-]+\.md)#([\w-]+)\)/g)) {
    const headings = [...readDoc(file).matchAll(/^#+ (.*)$/gm)].map(([, title = ""]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
    assert.ok(headings.includes(anchor as string), link);
  }
});

for (const [code, mended] of [
  ["missing-instance-key", /const optional = .*?(?=export default)/s],
  ["destroy-reference", /^new TerraformData\(\n.*?(?=export default)/ms],
] as const) {
  test(`the mistake under ${code} gets the report that is shown`, () => {
    const { mistake, report, program } = example(code);
    const main = program.replace(mended, () => mistake).replace("import { App,", "import { App, cond,");
    const { status, stderr } = synth(tempProject({ "main.ts": main }));
    assert.is(status, 1);
    for (const line of report.trimEnd().split("\n")) assert.match(stderr, line);
  });
}

engineTest(test, "the fallback from an optional module applies with the module off, on and off again", (engine) => {
  const folder = synthesized(example("missing-instance-key").program);
  assert.equal(apply(engine, folder), { foo: "https://main.example.com" });
  assert.equal(apply(engine, folder, "-var=enabled=true"), { foo: "https://optional.example.com" });
  assert.equal(apply(engine, folder, "-var=enabled=false"), { foo: "https://main.example.com" });
});

engineTest(test, "the stored value reaches the destroy provisioner", (engine) => {
  const folder = synthesized(example("destroy-reference").program);
  apply(engine, folder);
  assert.match(runEngine(engine, folder, "destroy", "-auto-approve"), "(local-exec): leaving blue");
});

test.run();
