import { type App, fn, Policy } from "tfsynth";
import * as aws from "./.gen/aws/index.js";

/** The rules that hold for every stack of the app. */
export function applyHouseRules(app: App, team: string): void {
  new Policy(app, "encrypted-queues", aws.SqsQueue, (queue) => {
    if (queue.args.sqs_managed_sse_enabled === true || queue.args.kms_master_key_id !== undefined) return;
    queue.refuse("queues must be encrypted", "set sqs_managed_sse_enabled: true, or kms_master_key_id");
  });

  new Policy(app, "team-tag", aws.SqsQueue, (queue) => {
    queue.amend({ tags: fn.merge(queue.args.tags ?? {}, { Team: team }) });
  });
}
