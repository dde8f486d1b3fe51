// Two modules that feed each other. `terraform_data` stands in for the cloud's resources, so this applies anywhere.
import { defineModule, TerraformData, t, tpl } from "tfsynth";

export const Bucket = defineModule("bucket", {
  inputs: { name: t.string, reader: t.string },
  build(scope, { name, reader }) {
    const bucket = new TerraformData(scope, "bucket", { input: name });
    const policy = new TerraformData(scope, "policy", { input: tpl`${reader} may read ${bucket.output}` });
    return { name: bucket.output, policy: policy.output };
  },
});

export const Cdn = defineModule("cdn", {
  inputs: { name: t.string, origin: t.string },
  build(scope, { name, origin }) {
    const identity = new TerraformData(scope, "identity", { input: tpl`${name}-identity` });
    const distribution = new TerraformData(scope, "distribution", { input: tpl`${name} serves ${origin}` });
    return { identity: identity.output, summary: distribution.output };
  },
});
