import { at, defineModule, fn, op, splat, t, tpl } from "tfsynth";
import * as aws from "./.gen/aws/index.js";

/** A VPC with a public and a private subnet in each zone, and a way out for the private ones if `nat` is set. */
export const Network = defineModule("network", {
  inputs: {
    name: t.string,
    cidr: {
      type: t.string,
      validations: (self) => [{ condition: fn.can(fn.cidrhost(self, 0)), message: "cidr must be a CIDR block" }],
    },
    zones: t.list(t.string),
    nat: { type: t.bool, default: true },
  },
  build(scope, { name, cidr, zones, nat }) {
    const vpc = new aws.Vpc(scope, "main", { cidr_block: cidr, enable_dns_hostnames: true, tags: { Name: name } });
    const gateway = new aws.InternetGateway(scope, "main", { vpc_id: vpc.id });

    const tier = (id: string, offset: number, table: aws.RouteTable) => {
      const subnets = aws.Subnet.count(scope, id, fn.length(zones), (index) => ({
        vpc_id: vpc.id,
        cidr_block: fn.cidrsubnet(cidr, 8, op.add(index, offset)),
        availability_zone: at(zones, index),
        tags: { Name: tpl`${name}-${id}-${index}` },
      }));
      aws.RouteTableAssociation.count(scope, id, fn.length(zones), (index) => ({
        subnet_id: at(subnets, index).id,
        route_table_id: table.id,
      }));
      return subnets;
    };

    const publicRoutes = new aws.RouteTable(scope, "public", {
      vpc_id: vpc.id,
      route: [{ cidr_block: "0.0.0.0/0", gateway_id: gateway.id }],
    });
    const privateRoutes = new aws.RouteTable(scope, "private", { vpc_id: vpc.id });
    const publicSubnets = tier("public", 0, publicRoutes);
    const privateSubnets = tier("private", 100, privateRoutes);

    const address = aws.Eip.when(scope, "nat", nat, { domain: "vpc" });
    const outbound = aws.NatGateway.when(
      scope,
      "main",
      nat,
      { allocation_id: address[0].id, subnet_id: publicSubnets[0].id },
      { dependsOn: [gateway] },
    );
    aws.Route.when(scope, "outbound", nat, {
      route_table_id: privateRoutes.id,
      destination_cidr_block: "0.0.0.0/0",
      nat_gateway_id: outbound[0].id,
    });

    return {
      vpc_id: vpc.id,
      private_subnet_ids: splat(privateSubnets, (subnet) => subnet.id),
      private_route_table_id: privateRoutes.id,
      nat_address: address.public_ip,
    };
  },
});
