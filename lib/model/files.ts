import type { Diagnostic } from "./diagnostic.js";
import type { Expression } from "./expression.js";

/** A template file as `templatefile` reads it. Its references have their places in that file. */
export interface ParsedTemplate {
  readonly expression: Expression;
  readonly diagnostics: readonly Diagnostic[];
}

/** The files that the engine will find when it starts, by absolute path, assets that are yet to be copied included. */
export interface FileSource {
  exists(path: string): boolean;
  /** Absent if there is no such file. */
  template(path: string): ParsedTemplate | undefined;
}

/** A file of the output folder. */
export interface OutputFile {
  readonly content: string | Uint8Array;
  readonly executable?: boolean | undefined;
}
