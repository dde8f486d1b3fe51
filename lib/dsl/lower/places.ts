import type { Place } from "../../model/location.js";
import { within } from "../call-site.js";
import type { BlockRecord } from "../constructs/records.js";

/** The place of a repeated block's count, collection or condition. */
export function repetitionPlace({ site }: BlockRecord): Place {
  return within(site, 2);
}

export function argsPlace({ kind, container, site, repetition }: BlockRecord): Place {
  // A module's input has no call of its own: its site is its entry in the definition.
  if (kind === "variable" && container.kind === "body" && site.path) return site;
  return within(site, repetition ? 3 : 2);
}

export function optionsPlace({ site, repetition }: BlockRecord): Place {
  return within(site, repetition ? 4 : 3);
}
