import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { engineTest } from "../../support/engines.js";
import { repositoryRoot, tempDirectory } from "../../support/files.js";
import { caseOf, checkFolder, ENGINE_WORDS, engineErrors, folderOf, localSchemas } from "./support.js";

const fixture = (name: string) => readFileSync(join(repositoryRoot, "test", "fixtures", "values", name), "utf8");

/**
 * Each case starts with `## fine: title` or `## SEVERITY CODE: title | text that the report holds`. An engine's name in
 * brackets limits it to that engine, and `# here` marks the line to be reported.
 */
function readCases(group: string) {
  return fixture(`${group}.txt`)
    .split(/^## /m)
    .slice(1)
    .map((entry) => {
      const [, severity, code, only, title, says = "", text = ""] =
        /^(\w+)(?: ([\w-]+))?(?: \[(\w+)\])?: (.*?)(?: \| (.*))?\n([\s\S]*)$/.exec(entry) ?? [];
      return { severity, code, only, title, says, text };
    });
}

for (const group of ["unknown", "constants", "secrets", "files"]) {
  engineTest(test, `${group}: we object to exactly what the engine refuses`, (engine) => {
    const cases = readCases(group).filter(({ only }) => (only ?? engine) === engine);
    const directory = folderOf(
      { "main.tf": fixture("shared.tf") },
      cases.map(({ text }) => text),
    );
    const diagnostics = checkFolder(directory, engine, localSchemas(engine));
    const lines = diagnostics.map(({ location }) => readFileSync(location.file, "utf8").split("\n")[location.line - 1]);
    assert.not.match(JSON.stringify(diagnostics), "hunter2");
    const refused = engineErrors(engine, directory);

    const actual = cases.map(({ title, code, says }, index) => {
      const ours = diagnostics.filter(({ location }) => caseOf(location.file) === index);
      const error = refused.get(index);
      return {
        title,
        engine: error && code && ENGINE_WORDS[code]?.test(error) ? "refuses" : (error ?? "plans"),
        ours: ours.map((diagnostic) => {
          const { severity, code, message, notes, help } = diagnostic;
          const report = [message, ...notes.map((note) => note.message), help]
            .join("\n")
            .replaceAll(`_case${index}`, "@");
          const line = lines[diagnostics.indexOf(diagnostic)];
          return [severity, code, line?.endsWith("# here") ? "here" : line, report.includes(says) ? says : report];
        }),
      };
    });
    const expected = cases.map(({ title, severity, code, says }) => ({
      title,
      engine: code ? "refuses" : "plans",
      ours: code ? [[severity, code, "here", says]] : [],
    }));
    const differs = (_: unknown, index: number) => !isDeepStrictEqual(actual[index], expected[index]);
    assert.equal(actual.filter(differs), expected.filter(differs));
  });
}

const verdicts = (files: Record<string, string>) =>
  checkFolder(tempDirectory(files)).map(({ severity, code }) => `${severity} ${code}`);

test("an earlier copy of a written file makes the error a warning", () => {
  const main = 'resource "local_file" "f" { filename = "a.txt" }\nlocals { x = file(local_file.f.filename) }\n';
  assert.equal(verdicts({ "main.tf": main }), ["error file-not-yet-written"]);
  assert.equal(verdicts({ "main.tf": main, "a.txt": "" }), ["warning file-not-yet-written"]);
});

test("defaults are not assumed beside a terraform.tfvars", () => {
  const main = 'variable "size" { default = null }\nresource "terraform_data" "x" { count = var.size }\n';
  assert.equal(verdicts({ "main.tf": main }), ["warning invalid-value"]);
  assert.equal(verdicts({ "main.tf": main, "terraform.tfvars": "size = 1\n" }), []);
});

test("ids as keys are reported when their number is up to the user, and their length is not", () => {
  const main = (repetition: string) => `
    variable "size" { type = number }
    resource "terraform_data" "a" { count = var.size }
    resource "terraform_data" "x" { ${repetition} }`;
  assert.equal(verdicts({ "main.tf": main("for_each = toset(terraform_data.a[*].id)") }), ["warning unknown-at-plan"]);
  assert.equal(verdicts({ "main.tf": main("count = length(terraform_data.a[*].id)") }), []);
});

test.run();
