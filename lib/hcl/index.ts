export { diskFiles } from "./disk-files.js";
export { type Configuration, type LoadOptions, loadConfiguration } from "./load/configuration.js";
export { installedModule } from "./load/installed.js";
export { isLocalSource } from "./load/module-source.js";
export { type Parsed, parseExpression, parseTemplate } from "./parse.js";
