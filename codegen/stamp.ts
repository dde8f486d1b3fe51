import { readFileSync } from "node:fs";
import { join } from "node:path";

/** In a project's root. */
export const GENERATED_FOLDER = ".gen";

export const STAMP_FILE = "bindings.json";

/** Marks a folder in .gen as ours, and says what it was made from. */
export interface Stamp {
  readonly generator: "tfsynth";
  readonly format: number;
  readonly source: string;
  /** The `version` of its entry in synth.json. */
  readonly constraint?: string | undefined;
  /** The version that was installed, where that is known. */
  readonly version?: string | undefined;
  /** A hash of all the settings that went into the folder. */
  readonly inputs: string;
  /** A hash of each file. */
  readonly files: Readonly<Record<string, string>>;
}

/** Absent if `synth get` did not write the folder. */
export function readStamp(folder: string): Stamp | undefined {
  try {
    const stamp: Stamp = JSON.parse(readFileSync(join(folder, STAMP_FILE), "utf8"));
    return stamp.generator === "tfsynth" ? stamp : undefined;
  } catch {
    return undefined;
  }
}
