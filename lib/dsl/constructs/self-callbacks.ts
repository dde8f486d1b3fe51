import type { Place } from "../../model/location.js";
import { parameter } from "../ref.js";
import { isPlainObject, snapshot } from "../snapshot.js";
import { hold } from "../term.js";

const WITH_SELF = ["postconditions", "provisioners", "connection", "ignoreChanges"] as const;

/** `options`, with each callback of `self` replaced by a term that holds its result. */
export function runSelfCallbacks(options: unknown, site: Place): unknown {
  if (!isPlainObject(options)) return options;
  let result = options;
  for (const name of WITH_SELF) {
    const callback = options[name];
    if (typeof callback !== "function") continue;
    const [self, selfRef] = parameter("self", name, site);
    result = { ...result, [name]: hold({ kind: "callback", self, result: snapshot(callback(selfRef)) }) };
  }
  return result;
}
