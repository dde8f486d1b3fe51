import type { Body, Condition, Connection, Lifecycle, ProviderReference, Removed } from "../../model/blocks.js";
import type { BlockWriter } from "./block.js";
import { flat } from "./flat.js";

export function providerText(provider: ProviderReference): string {
  const { name, alias, key } = provider;
  return `${name}${alias === undefined ? "" : `.${alias}`}${key ? `[${flat(key)}]` : ""}`;
}

export function writeConditions(out: BlockWriter, type: string, conditions: readonly Condition[] = []): void {
  for (const each of conditions) {
    out.block([type], each, (it) => it.value("condition", each.condition).value("error_message", each.message));
  }
}

export function writeLifecycle(out: BlockWriter, lifecycle: Lifecycle | undefined): void {
  if (!lifecycle) return;
  const { createBeforeDestroy, preventDestroy, ignoreChanges, replaceTriggeredBy } = lifecycle;
  out.block(["lifecycle"], {}, (it) => {
    it.constant("create_before_destroy", createBeforeDestroy).constant("prevent_destroy", preventDestroy);
    if (ignoreChanges === "all") it.raw("ignore_changes", ignoreChanges);
    else it.addresses("ignore_changes", ignoreChanges);
    it.addresses("replace_triggered_by", replaceTriggeredBy).body(lifecycle.other);
    writeConditions(it, "precondition", lifecycle.preconditions);
    writeConditions(it, "postcondition", lifecycle.postconditions);
  });
}

export function writeProvisioning(out: BlockWriter, owner: Pick<Removed, "connection" | "provisioners">): void {
  writeConnection(out, owner.connection);
  for (const provisioner of owner.provisioners ?? []) {
    out.block(["provisioner", provisioner.type], provisioner, (it) => {
      it.raw("when", provisioner.when).raw("on_failure", provisioner.onFailure).arguments(provisioner.arguments);
      writeConnection(it, provisioner.connection);
    });
  }
}

function writeConnection(out: BlockWriter, connection: Connection | undefined): void {
  if (connection) out.block(["connection"], connection, (it) => it.arguments(connection.arguments));
}

/** A provider's own body. Names that the engine would take for meta-arguments go into the block that escapes them. */
export function writeProviderBody(out: BlockWriter, body: Body, meta: ReadonlySet<string>): void {
  const part = (escaped: boolean): Body => ({
    arguments: body.arguments.filter(({ name }) => meta.has(name) === escaped),
    blocks: body.blocks.filter(({ name }) => meta.has(name) === escaped),
  });
  const escaped = part(true);
  out.gap().body(part(false));
  if (escaped.arguments.length + escaped.blocks.length > 0) out.block(["_"], {}, (it) => it.body(escaped));
  out.gap();
}
