export type { Configuration } from "./description.js";
export { generateConfiguration, SEEDS_PER_FOLDER } from "./generate.js";
export { toHcl } from "./to-hcl.js";
