import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** The nearest folder at or above `start` with a synth.json, else the nearest with a package.json, else `start`. */
export function findProjectRoot(start: string): string {
  return nearestWith("synth.json", start) ?? nearestWith("package.json", start) ?? start;
}

function nearestWith(name: string, directory: string): string | undefined {
  if (existsSync(join(directory, name))) return directory;
  return dirname(directory) === directory ? undefined : nearestWith(name, dirname(directory));
}
