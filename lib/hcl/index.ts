export { diskFiles } from "./disk-files.js";
export { type Configuration, type LoadOptions, loadConfiguration } from "./load/configuration.js";
export { installedModule, isLocalSource } from "./load/installed.js";
export { type Parsed, parseExpression, parseTemplate } from "./parse.js";
