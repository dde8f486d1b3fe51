import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { COMMANDS } from "../../lib/cli/commands/index.js";
import { colorsFor, plain } from "../../lib/cli/terminal.js";
import { synth } from "../support/cli.js";
import { repositoryRoot, tempDirectory } from "../support/files.js";

const directory = tempDirectory({ "main.ts": "", "infra/main.tf": "" });
const read = (path: string) => readFileSync(join(repositoryRoot, path), "utf8");

test("--version prints the package's version", () => {
  const { version } = JSON.parse(read("package.json"));
  assert.equal(synth(directory, ["--version"]), { status: 0, stdout: `${version}\n`, stderr: "" });
});

test("--help lists every command, and the manual has each with all its flags", () => {
  const manual = read("docs/commands.md");
  const overview = synth(directory, ["--help"]);
  assert.is(overview.status, 0);
  const helps = [overview.stdout];
  for (const name of Object.keys(COMMANDS)) {
    assert.match(overview.stdout, `\n  ${name} `);
    assert.match(manual, `synth ${name}`);
    helps.push(synth(directory, ["help", name]).stdout);
    assert.match(helps.at(-1) as string, `Usage: synth ${name} `);
  }
  for (const [, flag] of helps.join("").matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)) assert.match(manual, `\`${flag}`);
});

for (const [args, expected] of [
  [["chekc"], "did you mean check?"],
  [["grpah", "infra", "--format", "dot"], "did you mean graph?"],
  [["main"], "did you mean main.ts?"],
  [["infra"], "synth check infra"],
  [["--strict", "check"], "flags go after the command"],
  [["--jsno"], "did you mean --json?"],
  [["--out"], "argument missing"],
  [["a.ts", "b.ts"], "too many arguments"],
  [["why", "a"], "missing required argument 'TO'"],
  [["graph", "--format", "png"], "json, dot, mermaid, svg, html"],
  [["graph", "--out", "main.ts"], "names a source file"],
  [["check", "infar"], "did you mean infra?"],
  [["check", "infra/main.tf"], "name its folder"],
] as const) {
  test(`synth ${args.join(" ")} is wrong usage`, () => {
    const { status, stdout, stderr } = synth(directory, [...args]);
    assert.match(stderr, expected);
    assert.equal([status, stdout], [2, ""]);
  });
}

test("there is colour on a terminal, unless NO_COLOR is set, and never in a pipe", () => {
  const { env } = process;
  try {
    process.env = { TERM: "xterm" };
    assert.is(colorsFor({ isTTY: true }).red("x"), "\x1b[31mx\x1b[39m");
    process.env = { NO_COLOR: "1" };
    assert.is(colorsFor({ isTTY: true }).red("x"), "x");
  } finally {
    process.env = env;
  }
  assert.not.match(synth(directory, ["chekc"], { env: { CI: "1", FORCE_COLOR: "1" } }).stderr, "\x1b");
});

test("a user's text cannot control the terminal", () => {
  assert.is(plain("a\x1b[2Jb\u202e\r"), "a\\u001b[2Jb\\u202e\\u000d");
});

test.run();
