// Uploads to a bucket start a function in a VPC, which records them in a table. Run `synth get` first.
import { App, fn, forList, Output, Stack, t, tpl, Variable } from "tfsynth";
import * as aws from "./.gen/aws/index.js";
import { Network } from "./network.js";

const REGION = "eu-west-1";

const app = new App();
const stack = new Stack(app, "prod");
const env = new Variable(stack, "env", { type: t.string, default: "prod" });
const adminPorts = new Variable(stack, "admin_ports", { type: t.list(t.number), default: [22, 8443] });
new aws.Provider(stack, "aws", { region: REGION, default_tags: { tags: { Environment: env } } });

const zones = new aws.data.AvailabilityZones(stack, "available", { state: "available" });
const network = new Network(stack, "network", { name: env, cidr: "10.0.0.0/16", zones: fn.slice(zones.names, 0, 2) });
new aws.VpcEndpoint(stack, "s3", {
  vpc_id: network.vpc_id,
  service_name: `com.amazonaws.${REGION}.s3`,
  route_table_ids: [network.private_route_table_id],
});

const worker = new aws.SecurityGroup(stack, "worker", {
  vpc_id: network.vpc_id,
  ingress: [{ from_port: 0, to_port: 0, protocol: "-1", self: true }],
  egress: [{ from_port: 443, to_port: 443, protocol: "tcp", cidr_blocks: ["0.0.0.0/0"] }],
});
new aws.SecurityGroup(stack, "admin", {
  vpc_id: network.vpc_id,
  ingress: forList(adminPorts, (port) => ({
    from_port: port,
    to_port: port,
    protocol: "tcp",
    cidr_blocks: ["10.0.0.0/8"],
  })),
});

const key = new aws.KmsKey(stack, "data", { enable_key_rotation: true });
new aws.KmsAlias(stack, "data", { name: tpl`alias/${env}-data`, target_key_id: key.key_id });
const uploads = new aws.S3Bucket(stack, "uploads", { bucket_prefix: tpl`${env}-uploads-` }, { preventDestroy: true });
new aws.S3BucketVersioning(stack, "uploads", { bucket: uploads.id, versioning_configuration: { status: "Enabled" } });
new aws.S3BucketServerSideEncryptionConfiguration(stack, "uploads", {
  bucket: uploads.id,
  rule: [{ apply_server_side_encryption_by_default: { sse_algorithm: "aws:kms", kms_master_key_id: key.arn } }],
});
new aws.S3BucketPublicAccessBlock(stack, "uploads", {
  bucket: uploads.id,
  block_public_acls: true,
  block_public_policy: true,
  ignore_public_acls: true,
  restrict_public_buckets: true,
});
const table = new aws.DynamodbTable(stack, "uploads", {
  name: tpl`${env}-uploads`,
  billing_mode: "PAY_PER_REQUEST",
  hash_key: "key",
  attribute: [{ name: "key", type: "S" }],
});
const failures = new aws.SqsQueue(stack, "failures", { sqs_managed_sse_enabled: true });

const role = new aws.IamRole(stack, "worker", {
  assume_role_policy: fn.jsonencode({
    Version: "2012-10-17",
    Statement: [{ Effect: "Allow", Action: "sts:AssumeRole", Principal: { Service: "lambda.amazonaws.com" } }],
  }),
});
const access = new aws.data.IamPolicyDocument(stack, "worker", {
  statement: [
    { actions: ["s3:GetObject"], resources: [tpl`${uploads.arn}/*`] },
    { actions: ["kms:Decrypt"], resources: [key.arn] },
    { actions: ["dynamodb:PutItem"], resources: [table.arn] },
    { actions: ["sqs:SendMessage"], resources: [failures.arn] },
  ],
});
const policy = new aws.IamPolicy(stack, "worker", { policy: access.json });
const attachments = aws.IamRolePolicyAttachment.forEach(
  stack,
  "worker",
  { own: policy.arn, vpc: "arn:aws:iam::aws:policy/service-role/AWSLambdaVPCAccessExecutionRole" },
  (each) => ({ role: role.name, policy_arn: each.value }),
);

const logs = new aws.CloudwatchLogGroup(stack, "worker", {
  name: tpl`/aws/lambda/${env}-worker`,
  retention_in_days: 30,
});
const code = new Variable(stack, "code", { type: t.object({ bucket: t.string, key: t.string }) });
const handler = new aws.LambdaFunction(
  stack,
  "worker",
  {
    function_name: tpl`${env}-worker`,
    role: role.arn,
    runtime: "nodejs22.x",
    handler: "index.handler",
    s3_bucket: code.bucket,
    s3_key: code.key,
    environment: { variables: { TABLE: table.name } },
    dead_letter_config: { target_arn: failures.arn },
    vpc_config: { subnet_ids: network.private_subnet_ids, security_group_ids: [worker.id] },
  },
  { dependsOn: [attachments, logs] },
);
const permission = new aws.LambdaPermission(stack, "uploads", {
  action: "lambda:InvokeFunction",
  function_name: handler.function_name,
  principal: "s3.amazonaws.com",
  source_arn: uploads.arn,
});
new aws.S3BucketNotification(
  stack,
  "uploads",
  { bucket: uploads.id, lambda_function: [{ lambda_function_arn: handler.arn, events: ["s3:ObjectCreated:*"] }] },
  { dependsOn: [permission] },
);

new Output(stack, "bucket", { value: uploads.bucket });
new Output(stack, "outbound_address", { value: network.nat_address });

export default app;
