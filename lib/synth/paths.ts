import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";

/** Where `path` really is, or would be if it were made. */
export function physical(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return dirname(path) === path ? path : join(physical(dirname(path)), basename(path));
  }
}

/** The way from one folder to a path, with `/` between its parts. */
export function wayFrom(directory: string, path: string): string {
  return relative(directory, path).split(sep).join("/");
}

/** Whether `path` is `directory` or lies below it. */
export function isWithin(path: string, directory: string): boolean {
  const way = wayFrom(directory, path);
  return way !== ".." && !way.startsWith("../") && !isAbsolute(way);
}
