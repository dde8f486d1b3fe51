// Validates a certificate with one DNS record for each element of a set that AWS computes. Run `synth certificate.ts`.
import { App, forList, forMap, Output, Stack, t, tpl, Variable } from "tfsynth";
import * as aws from "./.gen/aws/index.js";

const app = new App();
const stack = new Stack(app, "certificate");
new aws.Provider(stack, "aws", { region: "us-east-1" });
const domain = new Variable(stack, "domain", { type: t.string, default: "example.com" });

const zone = new aws.data.Route53Zone(stack, "main", { name: domain });
const certificate = new aws.AcmCertificate(
  stack,
  "main",
  { domain_name: domain, subject_alternative_names: [tpl`www.${domain}`], validation_method: "DNS" },
  { createBeforeDestroy: true },
);

// A set has no index. Its domain names are known at plan time, so they can be the keys.
const challenges = forMap(certificate.domain_validation_options, (option) => [option.domain_name, option]);
const records = aws.Route53Record.forEach(stack, "challenge", challenges, (each) => ({
  zone_id: zone.zone_id,
  name: each.value.resource_record_name,
  type: each.value.resource_record_type,
  records: [each.value.resource_record_value],
  ttl: 60,
}));
const validation = new aws.AcmCertificateValidation(stack, "main", {
  certificate_arn: certificate.arn,
  validation_record_fqdns: forList(records, (record) => record.fqdn),
});
new Output(stack, "certificate_arn", { value: validation.certificate_arn });

export default app;
