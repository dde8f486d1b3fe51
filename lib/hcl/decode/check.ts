import type { Check, Resource } from "../../model/blocks.js";
import type { RawBlock } from "../raw.js";
import type { Decoder } from "./decoder.js";
import { Fields, shape } from "./fields.js";
import { conditions } from "./meta.js";
import { decodeResource, type ProviderSources } from "./resource.js";

const CHECK = shape([
  ["data", 2],
  ["assert", 0],
]);

export function decodeCheck(
  decoder: Decoder,
  block: RawBlock,
  sources: ProviderSources,
): { check: Check; data: Resource | undefined } {
  const [name = ""] = block.labels;
  decoder.checkName(name, "a check", block.location);
  const fields = new Fields(decoder, block, CHECK);
  const assertions = conditions(fields, "assert");
  if (assertions.length === 0) fields.missing("an assert block");
  const dataBlock = fields.single("data");
  for (const refused of ["count", "for_each"]) {
    const argument = dataBlock?.body.argument(refused);
    if (argument) decoder.fail("invalid-block", `a data source in a check cannot have ${refused}`, argument.location);
  }
  const check = { name, assertions, location: block.location, comments: fields.comments };
  return { check, data: dataBlock && decodeResource(decoder, dataBlock, sources, name) };
}
