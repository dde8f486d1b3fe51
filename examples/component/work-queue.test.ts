// Any test runner will do. This one runs with `node --import tsx --test work-queue.test.ts`, and needs no engine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { App, Stack, type Synthesis, type SynthesizedStack, synthesize } from "tfsynth";
import * as aws from "./.gen/aws/index.js";
import { applyHouseRules } from "./policies.js";
import { WorkQueue } from "./work-queue.js";

function build(declare: (stack: Stack) => void): Synthesis & { stack: SynthesizedStack | undefined } {
  const app = new App();
  applyHouseRules(app, "payments");
  declare(new Stack(app, "test"));
  const result = synthesize(app);
  return { ...result, stack: result.stacks[0] };
}

test("the queue waits for the one that takes its failures", () => {
  const { stack, diagnostics } = build((scope) => new WorkQueue(scope, "jobs", { name: "jobs" }));
  assert.deepEqual(diagnostics, []);
  assert.equal(stack?.block("aws_sqs_queue.jobs_failed")?.name, "jobs-failed");
  assert.equal(stack?.waitsFor("aws_sqs_queue.jobs_queue", "aws_sqs_queue.jobs_failed"), true);
  assert.equal(stack?.waitsFor("aws_sqs_queue.jobs_failed", "aws_sqs_queue.jobs_queue"), false);
});

test("a message must be tried at least once", () => {
  const { diagnostics } = build((scope) => new WorkQueue(scope, "jobs", { name: "jobs", attempts: 0 }));
  assert.deepEqual(
    diagnostics.map(({ message }) => message),
    ["test/jobs: attempts must be at least 1"],
  );
});

test("every queue gets the team's tag", () => {
  const { stack } = build((scope) => new WorkQueue(scope, "jobs", { name: "jobs" }));
  assert.match(String(stack?.block("aws_sqs_queue.jobs_queue")?.tags), /"Team" = "payments"/);
});

test("a queue without encryption is refused", () => {
  const { diagnostics } = build((scope) => new aws.SqsQueue(scope, "plain"));
  assert.deepEqual(
    diagnostics.map(({ code, message }) => [code, message]),
    [["policy", "aws_sqs_queue.plain: queues must be encrypted"]],
  );
});
