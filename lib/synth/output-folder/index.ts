export { readIfPresent } from "./disk.js";
export { writingTo } from "./failure.js";
export { markInUse } from "./in-use.js";
export { type FolderLock, lockFolder } from "./lock.js";
export { hashOf } from "./manifest.js";
export { replaceFolder } from "./replace-folder.js";
export { writeOutput } from "./write-output.js";
