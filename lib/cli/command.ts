import type { Command } from "commander";

/** What the user typed after a command's name. */
export interface Invocation<Options> {
  readonly name: string;
  readonly args: readonly string[];
  readonly options: Options;
  /** What follows `--`, for a command that `forwards`. */
  readonly forwarded: readonly string[];
}

/** The exports of a file in `commands`. */
export interface CommandModule {
  /** Whether what follows `--` is meant for another program. */
  readonly forwards?: boolean;
  /** Declares the arguments and flags. */
  define(command: Command): void;
  /** Gives the exit status. A `SynthError` is reported and ends in status 1, a `UsageError` in status 2. */
  run(invocation: Invocation<never>): Promise<number>;
}

export interface CommandEntry {
  /** One line for the list in `synth --help`. */
  readonly summary: string;
  load(): Promise<CommandModule>;
}
