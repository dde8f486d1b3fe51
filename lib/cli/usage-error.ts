/** The command line is wrong, and not the configuration. It ends the command with status 2. */
export class UsageError extends Error {
  override readonly name = "UsageError";
  /** The remedy. */
  readonly help: string | undefined;

  constructor(message: string, help?: string) {
    super(message);
    this.help = help;
  }
}
