import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Where `path` really is, or would be if it were made. */
export function physical(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return dirname(path) === path ? path : join(physical(dirname(path)), basename(path));
  }
}
