import { Construct } from "constructs";
import { type Expr, fn, type Input, tpl } from "tfsynth";
import * as aws from "./.gen/aws/index.js";

export interface WorkQueueProps {
  readonly name: Input<string>;
  /** How often a message is tried before it is set aside. */
  readonly attempts?: Input<number>;
}

/** A queue, and a second one for the messages that keep failing. */
export class WorkQueue extends Construct {
  readonly url: Expr<string>;

  constructor(scope: Construct, id: string, { name, attempts = 3 }: WorkQueueProps) {
    super(scope, id);
    const failed = new aws.SqsQueue(this, "failed", { name: tpl`${name}-failed`, sqs_managed_sse_enabled: true });
    const queue = new aws.SqsQueue(this, "queue", {
      name,
      sqs_managed_sse_enabled: true,
      redrive_policy: fn.jsonencode({ deadLetterTargetArn: failed.arn, maxReceiveCount: attempts }),
    });
    this.url = queue.url;
    this.node.addValidation({
      validate: () => (typeof attempts === "number" && attempts < 1 ? ["attempts must be at least 1"] : []),
    });
  }
}
