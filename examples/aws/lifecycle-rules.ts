// Nested blocks from values that only Terraform knows become nested dynamic blocks. Run `synth lifecycle-rules.ts`.
import { App, cond, fn, forList, op, Stack, t, Variable } from "tfsynth";
import * as aws from "./.gen/aws/index.js";

const app = new App();
const stack = new Stack(app, "archive");
new aws.Provider(stack, "aws", { region: "eu-west-1" });

const rules = new Variable(stack, "rules", {
  type: t.map(
    t.object({
      prefix: t.string,
      tiers: t.optional(t.map(t.number), {}),
      expire_after: t.optional(t.number, 0),
    }),
  ),
  default: { logs: { prefix: "logs/", tiers: { STANDARD_IA: 30, GLACIER: 90 }, expire_after: 365 } },
});

const bucket = new aws.S3Bucket(stack, "archive");
new aws.S3BucketLifecycleConfiguration(stack, "archive", {
  bucket: bucket.id,
  rule: fn.concat(
    [
      {
        id: "uploads",
        status: "Enabled",
        filter: [{}],
        abort_incomplete_multipart_upload: [{ days_after_initiation: 7 }],
      },
    ],
    forList(rules, (rule, name) => ({
      id: name,
      status: "Enabled",
      filter: [{ prefix: rule.prefix }],
      transition: forList(rule.tiers, (days, storage_class) => ({ days, storage_class })),
      expiration: cond(op.gt(rule.expire_after, 0), [{ days: rule.expire_after }], []),
    })),
  ),
});

export default app;
