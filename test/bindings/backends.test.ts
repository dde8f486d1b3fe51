import { test } from "uvu";
import * as assert from "uvu/assert";
import { BACKEND_TYPES, backendSchema, cloudSchema } from "../../lib/dsl/backends.js";
import type { BlockSchema } from "../../lib/model/schema.js";
import type { Type } from "../../lib/model/type.js";
import { ENGINES, hasEngine, testNeeding, tryEngine } from "../support/engines.js";
import { tempDirectory, tempProject } from "../support/files.js";
import { COMPILERS, typeErrors } from "./compilers.js";

/** No engine takes this argument, so it refuses the block before it configures the backend or contacts anything. */
const STOP = "never_configured = 1";

/** A value that fits no argument, so that the engine names the type that it wants. */
const MISFIT = "[[[1]]]";

const WANTED: Record<string, RegExp> = {
  string: /^string required/,
  number: /^number required/,
  bool: /^bool required/,
  list: /^element 0: string required/,
  map: /^map of string required/,
  object: /^object required/,
  any: /^element 0: string required/,
};

function complaints(header: string, body: string): string {
  const directory = tempDirectory({ "main.tf": `terraform {\n${header} {\n${STOP}\n${body}\n}\n}\n` });
  return ENGINES.map((engine) => tryEngine(engine, directory, "init").stderr.replace(/\s+/g, " ")).join(" ");
}

function assertKnown(said: string, name: string, { kind }: Type, inside = "") {
  const prefix = `${inside}attribute "${name}": `;
  const wishes = said.split(prefix).slice(1);
  assert.ok(wishes.length > 0, `no engine knows ${name}`);
  for (const wish of wishes) assert.match(wish, WANTED[kind], `${name}: ${wish.slice(0, 40)}`);
}

function verify(header: string, { attributes, blocks }: BlockSchema) {
  const misfits = (body: BlockSchema["attributes"]) => [...body.keys()].map((name) => `${name} = ${MISFIT}`).join("\n");
  const said = complaints(header, misfits(attributes));
  for (const [name, { type, nested }] of attributes) {
    assertKnown(said, name, type);
    if (!nested) continue;
    const keys = [...nested];
    for (const [key, inner] of keys) {
      const role = key === "role_arn" ? "" : 'role_arn = "", ';
      assertKnown(complaints(header, `${name} = { ${role}${key} = ${MISFIT} }`), key, inner.type, `"${name}": `);
    }
  }
  for (const [name, { block }] of blocks) {
    const inner = complaints(header, `${name} {\n${misfits(block.attributes)}\n}`);
    for (const [key, { type }] of block.attributes) assertKnown(inner, key, type);
  }
}

const engines = { name: "an engine", found: ENGINES.every(hasEngine) };
for (const type of BACKEND_TYPES) {
  testNeeding(test, engines, `an engine knows each argument of the ${type} backend, with its type`, () =>
    verify(`backend "${type}"`, backendSchema(type) as BlockSchema),
  );
}
testNeeding(test, engines, "an engine knows each argument of cloud", () => verify("cloud", cloudSchema));

test("a name that is no backend has no schema", () => {
  assert.is(backendSchema("constructor"), undefined);
});

test("the types follow the table", () => {
  const project = tempProject({
    "main.ts": `
      import { App, Stack, tpl } from "tfsynth";
      const app = new App();
      ${BACKEND_TYPES.map((type) => `new Stack(app, "a", { backend: { ${type}: {} } });`).join("\n")}
      new Stack(app, "a", { backend: { s3: { bucket: "b", encrypt: true, assume_role: { tags: { a: "b" } } } } });
      new Stack(app, "a", { cloud: { organization: "o", workspaces: { tags: ["a"] } } });
      // @ts-expect-error
      new Stack(app, "a", { backend: { s3: { buckt: "b" } } });
      // @ts-expect-error
      new Stack(app, "a", { backend: { s3: { max_retries: "3" } } });
      // @ts-expect-error
      new Stack(app, "a", { backend: { s3: { bucket: tpl\`b\` } } });
      // @ts-expect-error
      new Stack(app, "a", { backend: { remote: { workspaces: { project: "p" } } } });`,
  });
  assert.is(typeErrors(project, ["main.ts"], COMPILERS[0], { skipLibCheck: true }), "");
});

test.run();
