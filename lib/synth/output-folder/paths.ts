import type { Diagnostic } from "../../model/diagnostic.js";
import type { Disk } from "./disk.js";
import { folderError } from "./failure.js";
import { ancestorsOf, foldCase, moduleFolderOf } from "./layout.js";

/** An error for each path that leaves the output's layout, or that cannot stand beside another. */
export function checkPaths(disk: Disk, paths: ReadonlySet<string>): Diagnostic[] {
  const problems = new Map<string, Diagnostic>();
  const refuse = (path: string, problem: string, help: string): void => {
    problems.set(path, folderError(disk.root, `cannot write ${JSON.stringify(path)}: ${problem}`, help));
  };
  const spellings = new Map<string, string>();

  for (const path of paths) {
    const moduleFolder = moduleFolderOf(path);
    if (moduleFolder === undefined) {
      refuse(path, `it is no place for a stack, module or asset in ${disk.root}`, "choose a plainer name");
      continue;
    }
    for (const part of [path, ...ancestorsOf(path)]) {
      if (part !== path && paths.has(part)) refuse(part, "it is both a file and a folder", "rename one of them");
      // Assets may hold what their own file system allows; the names that a program chooses must work everywhere.
      if (part.length > moduleFolder.length && !disk.ignoresCase) continue;
      const other = spellings.get(foldCase(part)) ?? part;
      spellings.set(foldCase(part), other);
      if (other !== part) {
        refuse(part, `it differs from ${JSON.stringify(other)} only by case`, "rename one of them");
      }
    }
  }
  return [...problems.values()];
}
