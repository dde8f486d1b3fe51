import type { Argument, Connection, Provisioner } from "../../model/blocks.js";
import type { Place } from "../../model/location.js";
import { Fields } from "./fields.js";

const SETTINGS = ["type", "when", "on_failure", "connection"];

/** The `provisioners` and `connection` options. The checks know which arguments each takes. */
export function lowerProvisioning(options: Fields): {
  provisioners: Provisioner[];
  connection: Connection | undefined;
} {
  return {
    provisioners: options.list("provisioners", (item, location) =>
      item === undefined
        ? []
        : lowerProvisioner(new Fields(options.lowerer, item, location, "a provisioner"), location),
    ),
    connection: lowerConnection(options),
  };
}

function lowerProvisioner(fields: Fields, location: Place): Provisioner[] {
  const type = fields.require("type") ? fields.choice("type", ["local-exec", "remote-exec", "file"]) : undefined;
  if (type === undefined) return [];
  return [
    {
      type,
      when: fields.choice("when", ["create", "destroy"]),
      onFailure: fields.choice("on_failure", ["continue", "fail"]),
      arguments: argumentsOf(fields, SETTINGS),
      connection: lowerConnection(fields),
      location,
    },
  ];
}

function lowerConnection(owner: Fields): Connection | undefined {
  return owner.withSelf("connection", (value, location) => ({
    arguments: argumentsOf(new Fields(owner.lowerer, value, location, "a connection"), []),
    location,
  }));
}

function argumentsOf(fields: Fields, except: readonly string[]): Argument[] {
  const names = fields.keys().filter((name) => !except.includes(name));
  return names.map((name) => ({ name, ...fields.requiredValue(name) }));
}
