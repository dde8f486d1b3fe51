import { test } from "uvu";
import * as assert from "uvu/assert";
import { App, Output, Stack, synthesize, TerraformData } from "../../lib/index.js";

type Options = ConstructorParameters<typeof Stack>[2];

function pair(first: Options, second: Options) {
  const app = new App();
  const source = new TerraformData(new Stack(app, "first", first), "source", {});
  new Output(new Stack(app, "second", second), "seen", { value: source.id });
  return synthesize(app);
}

const s3 = (settings: object): Options => ({ backend: { s3: settings } });
const cloud = (name: string): Options => ({ cloud: { organization: "acme", workspaces: { name } } });

test("two stacks with one state are an error, or a warning while settings from outside could part them", () => {
  const remote: Options = { backend: { remote: { organization: "acme", workspaces: { name: "x" } } } };
  const cases: [Options, Options, string[]][] = [
    [s3({ bucket: "b", key: "k" }), s3({ key: "k", bucket: "b", encrypt: true }), ["error"]],
    [{}, { backend: { local: { path: "./terraform.first.tfstate" } } }, ["error"]],
    [cloud("x"), remote, ["error"]],
    [s3({ key: "k" }), s3({ key: "k" }), ["warning"]],
    [{ backend: { pg: {} } }, { backend: { pg: {} } }, ["warning"]],
    [s3({ bucket: "b" }), s3({ bucket: "b" }), []],
    [s3({ bucket: "b", key: "k" }), s3({ bucket: "c", key: "k" }), []],
    [cloud("x"), cloud("y"), []],
    [{}, {}, []],
  ];
  for (const [first, second, expected] of cases) {
    const found = pair(first, second).diagnostics.map(({ code, severity }) => `${code} ${severity}`);
    assert.equal(
      found,
      expected.map((severity) => `state ${severity}`),
      JSON.stringify([first, second]),
    );
  }
});

test("a reader looks in the workspace that it is in, unless that is its own", () => {
  const follows = (reader: Options) =>
    String(pair(s3({ bucket: "b", key: "k" }), reader).files["second/main.tf.json"]).includes("terraform.workspace");
  assert.is(follows({}), true);
  assert.equal(pair(s3({ bucket: "b", key: "k" }), cloud("second")).diagnostics, []);
  assert.is(follows(cloud("second")), false);
});

test.run();
