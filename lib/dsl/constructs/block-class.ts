import type { Construct } from "constructs";
import type { Place } from "../../model/location.js";
import { callSite } from "../call-site.js";
import { misuse } from "../misuse.js";
import { makeRef } from "../ref.js";
import { BlockConstruct } from "./block-construct.js";
import { type Declared, place, Recorded } from "./placement.js";
import type { CallRecord, Placed, ResourceRecord } from "./records.js";
import { type Repeated, repeatCount, repeatForEach } from "./repetition.js";
import { runSelfCallbacks } from "./self-callbacks.js";

/** What sets one class of blocks apart from the others. */
export interface BlockKind {
  readonly className: string;
  /** What comes before the name in an address: `aws_vpc`, `data.aws_ami`, `module`. */
  readonly qualifier: string;
  record(placed: Placed, scope: Construct): ResourceRecord | CallRecord;
}

/** The class of a resource, data source or module, with its repeated forms. The caller gives it its type. */
export function blockClass(kind: BlockKind): object {
  const recordFor = ({ scope, id, site, args, options, repetition }: Declared): ResourceRecord | CallRecord =>
    kind.record(place({ scope, id, site, args, options: runSelfCallbacks(options, site), repetition }), scope);

  function declareRepeated(receiver: unknown, scope: Construct, id: string, repeated: Repeated): unknown {
    refuseSubclass(receiver, Block, repeated.site);
    const block = recordFor({ scope, id, ...repeated });
    new Recorded(scope, `${kind.qualifier}.${id}`, block);
    return makeRef({ kind: "block", block });
  }

  class Block extends BlockConstruct {
    constructor(scope: Construct, id: string, args?: unknown, options?: unknown) {
      const record = recordFor({ scope, id, site: callSite(Block), args, options });
      super(scope, `${kind.qualifier}.${id}`, record);
    }
  }

  function count(this: unknown, scope: Construct, id: string, n: unknown, args: unknown, options?: unknown): unknown {
    return declareRepeated(this, scope, id, repeatCount(callSite(count), n, args, options));
  }

  function forEach(
    this: unknown,
    scope: Construct,
    id: string,
    over: unknown,
    args: unknown,
    options?: unknown,
  ): unknown {
    return declareRepeated(this, scope, id, repeatForEach(callSite(forEach), over, args, options));
  }

  function when(
    this: unknown,
    scope: Construct,
    id: string,
    value: unknown,
    args?: unknown,
    options?: unknown,
  ): unknown {
    return declareRepeated(this, scope, id, {
      site: callSite(when),
      args,
      options,
      repetition: { form: "when", value },
    });
  }

  Object.defineProperty(Block, "name", { value: kind.className });
  return Object.assign(Block, { count, forEach, when });
}

function refuseSubclass(receiver: unknown, base: object, site: Place): void {
  if (typeof receiver !== "function" || receiver === base) return;
  const message = `the repeated forms would not run the constructor of ${receiver.name}`;
  throw misuse("invalid-block", message, site, "call it on the class that this one extends, or repeat a module");
}
