import type { AttributeSchema, BlockSchema } from "./schema.js";
import { ANY, STRING } from "./type.js";

function flat(attributes: Record<string, AttributeSchema>): BlockSchema {
  return { attributes: new Map(Object.entries(attributes)), blocks: new Map() };
}

export const TERRAFORM_DATA_SCHEMA: BlockSchema = flat({
  id: { type: STRING, computed: true },
  input: { type: ANY, optional: true },
  output: { type: ANY, computed: true },
  triggers_replace: { type: ANY, optional: true },
});

export const REMOTE_STATE_SCHEMA: BlockSchema = flat({
  backend: { type: STRING, required: true },
  config: { type: ANY, optional: true },
  defaults: { type: ANY, optional: true },
  outputs: { type: ANY, computed: true },
  workspace: { type: STRING, optional: true },
});
