import { join } from "node:path";
import ts from "typescript-5.9";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { engineTest } from "../support/engines.js";
import { initializedProject, sourcesIn } from "./project.js";

const test = suite("the editor");
const editorTest = (title: string, body: () => void) => engineTest(test, title, body, ["terraform"]);

const IMPORTS = `import { forList } from "tfsynth";
import * as aws from "./.gen/aws/index.js";
import { maybeNetwork, Network, names, network, stack, subnets, vpc } from "./given.js";
`;

const buffer = { file: "", text: "", version: 0 };
let service: ts.LanguageService | undefined;

function startService(): ts.LanguageService {
  const project = initializedProject("typescript-5.9", sourcesIn("test/types/fixtures"));
  const { config } = ts.readConfigFile(join(project, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, project);
  buffer.file = join(project, "main.ts");
  return ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
    getCompilationSettings: () => options,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    getScriptFileNames: () => [buffer.file],
    getScriptVersion: (file) => (file === buffer.file ? String(buffer.version) : ""),
    getScriptSnapshot: (file) =>
      ts.ScriptSnapshot.fromString(file === buffer.file ? buffer.text : (ts.sys.readFile(file) ?? "")),
  });
}

/** Types `code` into the editor, and leaves the cursor at its `|`. */
function type(code: string): { editor: ts.LanguageService; cursor: number } {
  service ??= startService();
  buffer.text = IMPORTS + code.replace("|", "");
  buffer.version += 1;
  return { editor: service, cursor: IMPORTS.length + code.indexOf("|") };
}

function completions(code: string): string[] {
  const { editor, cursor } = type(code);
  return (editor.getCompletionsAtPosition(buffer.file, cursor, {})?.entries ?? []).map(({ name }) => name).sort();
}

function hover(code: string): { signature: string; docs: string } {
  const { editor, cursor } = type(code);
  const info = editor.getQuickInfoAtPosition(buffer.file, cursor);
  return { signature: ts.displayPartsToString(info?.displayParts), docs: ts.displayPartsToString(info?.documentation) };
}

editorTest("a resource completes its attributes, and shows their types and the provider's descriptions", () => {
  assert.equal(completions('new aws.S3BucketPolicy(stack, "a", { bucket: "", policy: "" }).|'), [
    "bucket",
    "id",
    "node",
    "policy",
    "region",
    "toString",
    "with",
  ]);
  for (const code of ["vpc.reg|ion", "subnets[0].reg|ion"]) {
    assert.is(hover(code).signature, "(property) region: Expr<string>");
    assert.match(hover(code).docs, "Region where this resource will be");
  }
  assert.is(hover("subn|ets").signature.split("\n")[0], "(alias) const subnets: ListRef<aws.SubnetAttrs>");
});

editorTest("a resource completes its arguments and shows their descriptions, in callbacks too", () => {
  const forms = [
    (args: string) => `new aws.S3BucketPolicy(stack, "a", ${args})`,
    (args: string) => `aws.S3BucketPolicy.count(stack, "a", 2, (index) => (${args}))`,
    (args: string) => `aws.S3BucketPolicy.forEach(stack, "a", ["a"], (each) => (${args}))`,
  ];
  for (const form of forms) {
    assert.equal(completions(form("{ | }")), ["bucket", "policy", "region"], form("{}"));
    assert.match(hover(form('{ bucket: "", policy: "", reg|ion: "" }')).docs, "Region where this resource will be");
  }
});

editorTest("a loop over nested blocks completes the block's arguments", () => {
  const code = 'new aws.DynamodbTable(stack, "a", { name: "", attribute: forList(names, (name) => ({ | })) })';
  assert.equal(completions(code), ["name", "type"]);
});

editorTest("options and provisioners complete", () => {
  assert.ok(completions('new aws.Vpc(stack, "a", {}, { | })').includes("preventDestroy"));
  assert.ok(completions('aws.Vpc.count(stack, "a", 1, () => ({}), (index) => ({ | }))').includes("preventDestroy"));
  assert.match(hover('new aws.Vpc(stack, "a", {}, { prevent|Destroy: true })').docs, "Refuse any plan");
  const offered = completions('new aws.Vpc(stack, "a", {}, { provisioners: (self) => [{ type: "local-exec", | }] })');
  assert.ok(offered.includes("working_dir") && !offered.includes("inline"), offered.join());
});

editorTest("a module completes its outputs, and shows the comments that its definition gives them", () => {
  assert.equal(completions("network.|"), ["layout", "node", "toString", "vpc_id", "with"]);
  assert.equal(hover("network.vpc|_id"), { signature: "(property) vpc_id: Expr<string>", docs: "The id of the VPC." });
  assert.is(hover("maybeNetwork.lay|out").docs, "How the VPC is laid out.");
});

editorTest("a module completes its inputs, and shows the comments that its definition gives them", () => {
  assert.equal(completions('new Network(stack, "a", { | })'), ["cidr", "zones"]);
  assert.equal(completions('Network.count(stack, "a", 1, (index) => ({ | }))'), ["cidr", "zones"]);
  assert.is(hover('new Network(stack, "a", { ci|dr: "" })').docs, "The range of the VPC's addresses.");
  assert.is(hover('new Network(stack, "a", { cidr: "", zo|nes: [] })').docs, "Where the subnets go.");
});

test.run();
