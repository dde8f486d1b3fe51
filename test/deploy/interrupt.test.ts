import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cliPath } from "../support/cli.js";
import { ENGINES, type EngineName, engineEnv, engineTest, hasEngine, testNeeding } from "../support/engines.js";
import { Project, usually, YES } from "./support.js";

/** Time for a second signal to arrive, if one were sent. A slow machine can only hide a fault, never feign one. */
const ECHO_MS = 700;

/** An `http` backend on loopback that can keep the engine waiting for its state to be saved. */
async function slowBackend() {
  const backend = { address: "", saved: "", gate: Promise.resolve(), close: () => server.close() };
  const server = createServer(async (request, response) => {
    if (request.method === "POST") {
      const body = (await request.toArray()).join("");
      await backend.gate;
      backend.saved = body;
    }
    response.writeHead(backend.saved ? 200 : 404).end(backend.saved);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  backend.address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/state`;
  return backend;
}

interface Scenario {
  command?: string[];
  /** What to do at the engine's prompt. */
  answer?(child: ChildProcess): void;
  /** What to do while the engine is at work. */
  meanwhile?(project: Project): void;
  interrupt(child: ChildProcess, pid: number): unknown;
}

async function interruptApply(engine: EngineName, { command, answer, meanwhile, interrupt }: Scenario) {
  const backend = await slowBackend();
  const project = new Project(
    engine,
    `const first = new Stack(app, "first", { backend: { http: { address: "${backend.address}" } } });
     const quick = new TerraformData(first, "quick", {});
     const provisioners = [{ type: "local-exec", command: "echo slow-$((1+1)); exec sleep 600" }];
     new TerraformData(first, "slow", { input: quick.id }, { provisioners });
     new TerraformData(new Stack(app, "second", { dependsOn: [first] }), "later", {});`,
  );
  const [program = "", ...args] = command ?? [process.execPath, cliPath, "apply", ...YES];
  const env = { ...engineEnv, ...project.env, NODE: process.execPath, CLI: cliPath, SHELL: "/bin/sh" };
  const child = spawn(program, args, { cwd: project.root, env, detached: true });
  const pid = child.pid ?? Number.NaN;
  const exited = once(child, "exit");
  const closed = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const printed = async (text: string) => {
    while (!output.includes(text)) assert.is(await Promise.race([closed, delay(20)]), undefined, output);
  };

  let open = () => {};
  try {
    if (answer) await printed("Enter a value").then(() => answer(child));
    await printed("slow-2");
    meanwhile?.(project);
    backend.gate = new Promise((resolve) => (open = resolve));
    await interrupt(child, pid);
    await printed("Interrupt received");
    assert.is(await Promise.race([exited, delay(ECHO_MS, "waiting")]), "waiting", output);
    open();
    await closed;
  } finally {
    open();
    if (child.exitCode === null && child.signalCode === null) process.kill(-pid, "SIGKILL");
    backend.close();
  }

  assert.not.match(output, "Two interrupts");
  assert.is(child.exitCode, 1, output);
  assert.match(backend.saved, '"quick"');
  assert.match(output, "Stopped at stack first; not run: second");
  assert.not(project.has("terraform.second.tfstate"));
}

engineTest(
  test,
  "an interrupt for the group, repeated as npm does, reaches the engine once",
  (engine) =>
    interruptApply(engine, {
      async interrupt(child, pid) {
        process.kill(-pid, "SIGINT");
        await delay(20);
        child.kill("SIGINT");
      },
    }),
  usually("tofu"),
);

engineTest(
  test,
  "no other run changes the engine's files, and signals for synth alone reach it once",
  (engine) =>
    interruptApply(engine, {
      meanwhile: (project) => assert.match(project.refuses("--hcl"), "the files of stack first cannot change"),
      interrupt: (child) => child.kill("SIGINT") && child.kill("SIGTERM"),
    }),
  usually("terraform"),
);

const hasScript = spawnSync("script", ["--version"]).status === 0;
for (const engine of ENGINES) {
  const need = hasEngine(engine) ? { name: "util-linux's script", found: hasScript } : { name: engine, found: false };
  testNeeding(test, need, `on a terminal the engine has its prompt, and Ctrl-C reaches it once [${engine}]`, () =>
    interruptApply(engine, {
      command: ["script", "--quiet", "--return", "--command", 'exec "$NODE" "$CLI" apply', "/dev/null"],
      answer: (child) => child.stdin?.write("yes\n"),
      interrupt: (child) => child.stdin?.write("\x03"),
    }),
  );
}

test.run();
