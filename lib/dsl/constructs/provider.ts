import type { Construct } from "constructs";
import { callSite } from "../call-site.js";
import { place, Recorded } from "./placement.js";
import { CLASS_TYPE, type ProviderType } from "./records.js";

/** The class of a provider's configurations. Its type is whatever the caller declares. */
export function providerClass<Class = unknown>(providerType: ProviderType): Class {
  class Provider extends Recorded {
    static readonly [CLASS_TYPE] = providerType;

    constructor(scope: Construct, id: string, args?: unknown, options?: unknown) {
      const placed = place({ scope, id, site: callSite(Provider), args, options });
      super(scope, `provider.${providerType.provider.name}.${id}`, { kind: "provider", providerType, ...placed });
    }
  }
  return Provider as Class;
}
