import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ENGINES, type EngineName } from "../../support/engines.js";
import { repositoryRoot } from "../../support/files.js";

/**
 * One entry of a file in test/fixtures/checks:
 *
 *     ## OUTCOME CODE [FLAGS]: title | text that the message or the remedy holds
 *     main.tf, in which "= x" is short for an output and "# here" marks the line to be reported
 *     --- path/of/another/file
 *
 * FLAGS are an engine's name, `root` for what cannot stand in a child module, and `validate` or `apply` as the last step.
 */
export interface Case {
  readonly title: string;
  /** The engine fails on what is `refused` or `suspect`. We give an error if it is `refused` or `ignored`, else a warning. */
  readonly outcome: "refused" | "suspect" | "ignored" | "risky" | "accepted";
  readonly code: string | undefined;
  readonly text: string | undefined;
  readonly line: number | undefined;
  readonly engines: readonly EngineName[];
  readonly root: boolean;
  /** The engine's last step. A cloud provider never gets past `validate`. */
  readonly command: "validate" | "plan" | "apply";
  readonly files: Record<string, string>;
}

const variable = (name: string, type: string, value: string) =>
  `variable "${name}" {\n  type = ${type}\n  default = ${value}\n}`;
const SERVER = "object({ host = string, port = optional(number) })";

/** Added to each case that names them. */
const DECLARATIONS: Record<string, string> = {
  "var.text": variable("text", "string", '"a"'),
  "var.size": variable("size", "number", "1"),
  "var.flag": variable("flag", "bool", "true"),
  "var.list": variable("list", "list(string)", '["a"]'),
  "var.names": variable("names", "set(string)", '["a"]'),
  "var.tags": variable("tags", "map(string)", '{ a = "b" }'),
  "var.anything": variable("anything", "any", "{ a = { b = 1 } }"),
  "var.server": variable("server", SERVER, '{ host = "a" }'),
  "var.servers": variable("servers", `list(${SERVER})`, "[]"),
  "local.table": "locals { table = { a = 1 } }",
  "local.pair": 'locals { pair = ["a", "b"] }',
  "terraform_data.one": 'resource "terraform_data" "one" {}',
  "terraform_data.counted": 'resource "terraform_data" "counted" { count = 2 }',
  "terraform_data.keyed": 'resource "terraform_data" "keyed" { for_each = { a = 1 } }',
  "module.single": 'module "single" { source = "./child" }',
  "module.counted": 'module "counted" {\n  source = "./child"\n  count = 2\n}',
  "module.keyed": 'module "keyed" {\n  source = "./child"\n  for_each = { a = 1 }\n}',
};

const CHILD = `${variable("name", "string", '"a"')}
${variable("server", SERVER, "null")}
resource "terraform_data" "inner" {}
output "id" { value = terraform_data.inner.id }
output "settings" { value = { port = 1 } }
`;

export function readCases(group: string): Case[] {
  const text = readFileSync(join(repositoryRoot, "test", "fixtures", "checks", `${group}.txt`), "utf8");
  return text.split(/^## /m).slice(1).map(parseCase);
}

function parseCase(entry: string): Case {
  const match = /^(\w+)(?: ([\w-]+))?(?: \[(.*?)\])?: (.*?)(?: \| (.*))?\n([\s\S]*)$/.exec(entry);
  if (!match) throw new Error(`Bad heading: ${entry}`);
  const [, outcome, code, flags = "", title, text, body = ""] = match;
  const [written = "", ...others] = body.split(/^--- /m);
  const needed = Object.entries(DECLARATIONS).filter(([name]) => new RegExp(`${name}\\b`).test(written));
  const main = [written.replace(/^= (.*)$/m, 'output "o" { value = $1 }'), ...needed.map(([, hcl]) => hcl), ""].join(
    "\n",
  );
  const files: Record<string, string> = { "main.tf": main };
  if (main.includes('"./child"')) files["child/main.tf"] = CHILD;
  for (const file of others) files[file.slice(0, file.indexOf("\n"))] = file.slice(file.indexOf("\n") + 1);
  const named = ENGINES.filter((engine) => flags.includes(engine));
  const line = written.split("\n").findIndex((each) => each.endsWith("# here") || each.startsWith("= ")) + 1;
  return {
    title: `${outcome}${code ? ` ${code}` : ""}: ${title}`,
    outcome: outcome as Case["outcome"],
    code,
    text,
    line: line || undefined,
    engines: named.length > 0 ? named : ENGINES,
    root: /root|apply/.test(flags),
    command:
      body.includes("aws") || flags.includes("validate") ? "validate" : flags.includes("apply") ? "apply" : "plan",
    files,
  };
}
