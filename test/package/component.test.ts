import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addBindings, bindingsProject } from "../support/bindings.js";
import { apply, engineTest } from "../support/engines.js";
import { repositoryRoot } from "../support/files.js";
import { pack, packedProject, runAsUser } from "../support/package.js";

const tsc = (directory: string) =>
  runAsUser(directory, process.execPath, join(repositoryRoot, "node_modules/typescript/bin/tsc"));
const compilerOptions = { module: "nodenext", strict: true, skipLibCheck: true, types: [] };

const COMPONENT = {
  "package.json": JSON.stringify({
    name: "pet-names",
    version: "1.0.0",
    type: "module",
    exports: "./index.js",
    files: ["index.js", "index.d.ts", ".gen"],
    peerDependencies: { constructs: "*", tfsynth: "*" },
  }),
  "tsconfig.json": JSON.stringify({ compilerOptions: { ...compilerOptions, declaration: true } }),
  "index.ts": `import { Construct } from "constructs";
import { type Expr, type Input, defineModule, t } from "tfsynth";
import * as random from "./.gen/random/index.js";

export class PetName extends Construct {
  readonly text: Expr<string>;

  constructor(scope: Construct, id: string, prefix: Input<string>, provider: random.Provider) {
    super(scope, id);
    this.text = new random.Pet(this, "pet", { prefix, length: 1 }, { provider }).id;
  }
}

export const Suffixed = defineModule("suffixed", {
  inputs: { name: t.string },
  build: (scope, { name }) => ({ text: new random.Id(scope, "id", { prefix: name, byte_length: 2 }).hex }),
});
`,
};

const USER = {
  "tsconfig.json": JSON.stringify({ compilerOptions: { ...compilerOptions, noEmit: true } }),
  "main.ts": `import { PetName, Suffixed } from "pet-names";
import { App, Output, Stack, tpl } from "tfsynth";
import * as random from "./.gen/random/index.js";

const app = new App();
const stack = new Stack(app, "dev");
const provider = new random.Provider(stack, "random", {}, { alias: "mine" });
const seven = new random.Integer(stack, "seven", { min: 7, max: 7 });
const pet = new PetName(stack, "name", tpl\`no\${seven.result}\`, provider);
new Output(stack, "text", { value: new Suffixed(stack, "suffixed", { name: tpl\`\${pet.text}-\` }).text });
export default app;
`,
};

let project: string | undefined;

function projectWithComponent(): string {
  if (project === undefined) {
    const component = bindingsProject(["random"], COMPONENT);
    tsc(component);
    const directory = packedProject(USER);
    runAsUser(directory, "npm", "install", pack(component));
    addBindings(directory, ["random"]);
    project = directory;
  }
  return project;
}

for (const ownCopy of [false, true]) {
  const title = `a published component with its own bindings${ownCopy ? " and its own tfsynth" : ""} works beside the user's`;
  engineTest(test, title, (engine) => {
    const directory = projectWithComponent();
    const nested = join(directory, "node_modules/pet-names/node_modules/tfsynth");
    if (ownCopy) cpSync(join(directory, "node_modules/tfsynth"), nested, { recursive: true });
    rmSync(join(directory, "terraform.dev.tfstate"), { force: true });
    // The types of two copies are distinct, which is why a component takes tfsynth as a peer.
    if (!ownCopy) assert.is(tsc(directory), "");
    runAsUser(directory, "node_modules/.bin/synth", "--strict", "--out", engine);
    assert.match(String(apply(engine, join(directory, engine, "dev")).text), /^no7-[a-z]+-[0-9a-f]{4}$/);
  });
}

test.run();
