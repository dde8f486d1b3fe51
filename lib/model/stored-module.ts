import type { StoredSchema } from "./stored-schema.js";

/** What the bindings of an existing module hold. It is part of `BINDINGS_FORMAT`. */
export interface StoredModule {
  /** Its name in synth.json, and so of its folder. */
  readonly key: string;
  /** As in synth.json. A local path starts at the folder that holds .gen. */
  readonly source: string;
  /** The `version` of its entry in synth.json. */
  readonly constraint?: string | undefined;
  readonly downloads: readonly Download[];
  /** By provider source, with only the types that the module uses. */
  readonly schemas: Readonly<Record<string, StoredSchema>>;
  /** For a local module: hashes of its files, and of the inputs and outputs that they gave. */
  readonly hashes?: { readonly files: string; readonly signature: string } | undefined;
}

/** A copy of a module that the engine has downloaded. */
export interface Download {
  /** The names of the calls that lead to it from the bound module, joined by dots. Empty for that module itself. */
  readonly call: string;
  /** As the engine recorded it. */
  readonly source: string;
  readonly version?: string | undefined;
  /** Within the bindings' folder, with `/` between its parts. */
  readonly folder: string;
}
