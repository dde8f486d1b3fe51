import { tempDirectory } from "../support/files.js";
import { compare, describe, type Job } from "./measure.js";
import { bin, ours, shape } from "./workspace.js";

export const LIMIT_COLUMNS = ["Input", "Refused in"];

const CAPS = { heapMegabytes: 512, seconds: 20 };

function refusal(title: string, job: () => Job, code = "limit"): () => string[][] {
  return () => {
    const { command, env, ...rest } = job();
    const [cost] = compare({
      ...rest,
      command: ["timeout", String(CAPS.seconds), ...command],
      env: { ...env, NODE_OPTIONS: `--max-old-space-size=${CAPS.heapMegabytes}` },
      status: 1,
      prints: new RegExp(`error\\[${code}\\]`),
    });
    return [[title, describe(cost)]];
  };
}

const folder = (text: () => string) => () => bin(ours(), "synth", "check", tempDirectory({ "main.tf": text() }));

export const LIMIT_ROWS: Record<string, () => string[][]> = {
  nesting: refusal("A value nested 1,000,000 levels deep", () => shape("nesting", 1_000_000)),
  brackets: refusal(
    "1,000,000 open brackets in a `.tf` file",
    folder(() => `locals {\n  a = ${"[".repeat(1_000_000)}\n}\n`),
  ),
  file: refusal(
    "A `.tf` file of 100 MB",
    folder(() => "# padding\n".repeat(10_485_760)),
  ),
  doubling: refusal("An expression that uses itself twice, 40 levels deep", () => shape("doubling", 40)),
  fanOut: refusal("Modules that each call the next twice, 40 levels deep", () => shape("fanOut", 40)),
  recursion: refusal("A module that calls itself", () => shape("recursion", 0), "self-reference"),
};
