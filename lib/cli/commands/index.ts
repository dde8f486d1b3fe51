import type { CommandEntry } from "../command.js";

/** What runs when no command is named. */
export const DEFAULT_COMMAND: CommandEntry = {
  summary: "Check a TypeScript program and write it out as Terraform.",
  load: () => import("./synth.js"),
};

/** In the order of `synth --help`. Only the command that runs is loaded. */
export const COMMANDS: Readonly<Record<string, CommandEntry>> = {};
