// Waiting for one output of a module, and not for all of it. Each step leaves a marker file, and fails unless the
// markers that it needs are there, so an apply that succeeds has proved the order.
import { App, defineModule, type Provisioner, Stack, TerraformData, t } from "tfsynth";

function step(
  name: string,
  { needs = [], holdsUntil = [] }: { needs?: string[]; holdsUntil?: string[] } = {},
): Provisioner[] {
  const lines = [
    "set -e",
    ...needs.map((marker) => `test -f ${marker}.done`),
    ...holdsUntil.map((marker) => `n=0; until test -f ${marker}.done; do test $((n += 1)) -lt 120; sleep 1; done`),
    `touch ${name}.done`,
    `echo ${name} >> order.log`,
  ];
  return [{ type: "local-exec", command: lines.join("\n") }];
}

const Platform = defineModule("platform", {
  build(scope) {
    const network = new TerraformData(scope, "network", {}, { provisioners: step("network") });
    // The slow one: it does not end until both early steps have run.
    new TerraformData(scope, "database", {}, { provisioners: step("database", { holdsUntil: ["dns", "probe"] }) });
    return { network_id: network.id };
  },
});

const Monitor = defineModule("monitor", {
  inputs: { after: t.string },
  build(scope, { after }) {
    // depends_on = [var.after]
    new TerraformData(scope, "probe", {}, { dependsOn: [after], provisioners: step("probe", { needs: ["network"] }) });
  },
});

const app = new App();
const stack = new Stack(app, "demo");
const platform = new Platform(stack, "platform");

// depends_on = [module.platform.network_id]
new TerraformData(
  stack,
  "dns",
  {},
  { dependsOn: [platform.network_id], provisioners: step("dns", { needs: ["network"] }) },
);
// depends_on = [module.platform]
new TerraformData(
  stack,
  "launch",
  {},
  { dependsOn: [platform], provisioners: step("launch", { needs: ["database"] }) },
);
new Monitor(stack, "monitor", { after: platform.network_id });

export default app;
