// The AWS example for CDK Terrain. It cannot define a module, so the network's resources stand in the stack.
import {
  App,
  Fn,
  Op,
  TerraformCount,
  TerraformIterator,
  TerraformOutput,
  TerraformStack,
  TerraformVariable,
  Token,
} from "cdktn";
import { CloudwatchLogGroup } from "./.gen/providers/aws/cloudwatch-log-group";
import { DataAwsAvailabilityZones } from "./.gen/providers/aws/data-aws-availability-zones";
import { DataAwsIamPolicyDocument } from "./.gen/providers/aws/data-aws-iam-policy-document";
import { DynamodbTable } from "./.gen/providers/aws/dynamodb-table";
import { Eip } from "./.gen/providers/aws/eip";
import { IamPolicy } from "./.gen/providers/aws/iam-policy";
import { IamRole } from "./.gen/providers/aws/iam-role";
import { IamRolePolicyAttachment } from "./.gen/providers/aws/iam-role-policy-attachment";
import { InternetGateway } from "./.gen/providers/aws/internet-gateway";
import { KmsAlias } from "./.gen/providers/aws/kms-alias";
import { KmsKey } from "./.gen/providers/aws/kms-key";
import { LambdaFunction } from "./.gen/providers/aws/lambda-function";
import { LambdaPermission } from "./.gen/providers/aws/lambda-permission";
import { NatGateway } from "./.gen/providers/aws/nat-gateway";
import { AwsProvider } from "./.gen/providers/aws/provider";
import { Route } from "./.gen/providers/aws/route";
import { RouteTable } from "./.gen/providers/aws/route-table";
import { RouteTableAssociation } from "./.gen/providers/aws/route-table-association";
import { S3Bucket } from "./.gen/providers/aws/s3-bucket";
import { S3BucketNotification } from "./.gen/providers/aws/s3-bucket-notification";
import { S3BucketPublicAccessBlock } from "./.gen/providers/aws/s3-bucket-public-access-block";
import { S3BucketServerSideEncryptionConfigurationA } from "./.gen/providers/aws/s3-bucket-server-side-encryption-configuration";
import { S3BucketVersioningA } from "./.gen/providers/aws/s3-bucket-versioning";
import { SecurityGroup } from "./.gen/providers/aws/security-group";
import { SqsQueue } from "./.gen/providers/aws/sqs-queue";
import { Subnet } from "./.gen/providers/aws/subnet";
import { Vpc } from "./.gen/providers/aws/vpc";
import { VpcEndpoint } from "./.gen/providers/aws/vpc-endpoint";

const REGION = "eu-west-1";

const app = new App();
const stack = new TerraformStack(app, "prod");
const env = new TerraformVariable(stack, "env", { type: "string", default: "prod" }).stringValue;
const adminPorts = new TerraformVariable(stack, "admin_ports", { type: "list(number)", default: [22, 8443] });
const code = new TerraformVariable(stack, "code", { type: "object({ bucket = string, key = string })" });
new AwsProvider(stack, "aws", { region: REGION, defaultTags: [{ tags: { Environment: env } }] });

const zones = Fn.slice(new DataAwsAvailabilityZones(stack, "available", { state: "available" }).names, 0, 2);
const vpc = new Vpc(stack, "vpc", { cidrBlock: "10.0.0.0/16", enableDnsHostnames: true, tags: { Name: env } });
const gateway = new InternetGateway(stack, "gateway", { vpcId: vpc.id });
const publicRoutes = new RouteTable(stack, "public_routes", {
  vpcId: vpc.id,
  route: [{ cidrBlock: "0.0.0.0/0", gatewayId: gateway.id }],
});
const privateRoutes = new RouteTable(stack, "private_routes", { vpcId: vpc.id });

function tier(id: string, offset: number, table: RouteTable): string[] {
  const count = TerraformCount.of(Fn.lengthOf(zones));
  const subnets = new Subnet(stack, id, {
    count,
    vpcId: vpc.id,
    cidrBlock: Fn.cidrsubnet("10.0.0.0/16", 8, Token.asNumber(Op.add(count.index, offset))),
    availabilityZone: Fn.element(zones, count.index),
    tags: { Name: `${env}-${id}-${count.index}` },
  });
  const ids = Token.asList(Fn.lookupNested(subnets.fqn, ["*", "id"]));
  new RouteTableAssociation(stack, `${id}_association`, {
    count,
    subnetId: Fn.element(ids, count.index),
    routeTableId: table.id,
  });
  return ids;
}
const publicSubnets = tier("public", 0, publicRoutes);
const privateSubnets = tier("private", 100, privateRoutes);
const address = new Eip(stack, "address", { domain: "vpc" });
const outbound = new NatGateway(stack, "nat", {
  allocationId: address.id,
  subnetId: Fn.element(publicSubnets, 0),
  dependsOn: [gateway],
});
new Route(stack, "outbound", {
  routeTableId: privateRoutes.id,
  destinationCidrBlock: "0.0.0.0/0",
  natGatewayId: outbound.id,
});
new VpcEndpoint(stack, "s3", {
  vpcId: vpc.id,
  serviceName: `com.amazonaws.${REGION}.s3`,
  routeTableIds: [privateRoutes.id],
});

const worker = new SecurityGroup(stack, "worker", {
  vpcId: vpc.id,
  ingress: [{ fromPort: 0, toPort: 0, protocol: "-1", selfAttribute: true }],
  egress: [{ fromPort: 443, toPort: 443, protocol: "tcp", cidrBlocks: ["0.0.0.0/0"] }],
});
const ports = TerraformIterator.fromList(adminPorts.listValue);
new SecurityGroup(stack, "admin", {
  vpcId: vpc.id,
  ingress: ports.dynamic({
    from_port: ports.value,
    to_port: ports.value,
    protocol: "tcp",
    cidr_blocks: ["10.0.0.0/8"],
  }),
});

const key = new KmsKey(stack, "key", { enableKeyRotation: true });
new KmsAlias(stack, "alias", { name: `alias/${env}-data`, targetKeyId: key.keyId });
const uploads = new S3Bucket(stack, "uploads", {
  bucketPrefix: `${env}-uploads-`,
  lifecycle: { preventDestroy: true },
});
new S3BucketVersioningA(stack, "versioning", { bucket: uploads.id, versioningConfiguration: { status: "Enabled" } });
new S3BucketServerSideEncryptionConfigurationA(stack, "encryption", {
  bucket: uploads.id,
  rule: [{ applyServerSideEncryptionByDefault: { sseAlgorithm: "aws:kms", kmsMasterKeyId: key.arn } }],
});
new S3BucketPublicAccessBlock(stack, "access_block", {
  bucket: uploads.id,
  blockPublicAcls: true,
  blockPublicPolicy: true,
  ignorePublicAcls: true,
  restrictPublicBuckets: true,
});
const table = new DynamodbTable(stack, "table", {
  name: `${env}-uploads`,
  billingMode: "PAY_PER_REQUEST",
  hashKey: "key",
  attribute: [{ name: "key", type: "S" }],
});
const failures = new SqsQueue(stack, "failures", { sqsManagedSseEnabled: true });

const role = new IamRole(stack, "role", {
  assumeRolePolicy: Fn.jsonencode({
    Version: "2012-10-17",
    Statement: [{ Effect: "Allow", Action: "sts:AssumeRole", Principal: { Service: "lambda.amazonaws.com" } }],
  }),
});
const access = new DataAwsIamPolicyDocument(stack, "access", {
  statement: [
    { actions: ["s3:GetObject"], resources: [`${uploads.arn}/*`] },
    { actions: ["kms:Decrypt"], resources: [key.arn] },
    { actions: ["dynamodb:PutItem"], resources: [table.arn] },
    { actions: ["sqs:SendMessage"], resources: [failures.arn] },
  ],
});
const policy = new IamPolicy(stack, "policy", { policy: access.json });
const policies = TerraformIterator.fromMap({
  own: policy.arn,
  vpc: "arn:aws:iam::aws:policy/service-role/AWSLambdaVPCAccessExecutionRole",
});
const attachments = new IamRolePolicyAttachment(stack, "attachments", {
  forEach: policies,
  role: role.name,
  policyArn: policies.value,
});

const logs = new CloudwatchLogGroup(stack, "logs", { name: `/aws/lambda/${env}-worker`, retentionInDays: 30 });
const handler = new LambdaFunction(stack, "handler", {
  functionName: `${env}-worker`,
  role: role.arn,
  runtime: "nodejs22.x",
  handler: "index.handler",
  s3Bucket: Fn.lookup(code.value, "bucket"),
  s3Key: Fn.lookup(code.value, "key"),
  environment: { variables: { TABLE: table.name } },
  deadLetterConfig: { targetArn: failures.arn },
  vpcConfig: { subnetIds: privateSubnets, securityGroupIds: [worker.id] },
  dependsOn: [attachments, logs],
});
const permission = new LambdaPermission(stack, "permission", {
  action: "lambda:InvokeFunction",
  functionName: handler.functionName,
  principal: "s3.amazonaws.com",
  sourceArn: uploads.arn,
});
new S3BucketNotification(stack, "notification", {
  bucket: uploads.id,
  lambdaFunction: [{ lambdaFunctionArn: handler.arn, events: ["s3:ObjectCreated:*"] }],
  dependsOn: [permission],
});

new TerraformOutput(stack, "bucket", { value: uploads.bucket });
new TerraformOutput(stack, "outbound_address", { value: address.publicIp });

app.synth();
