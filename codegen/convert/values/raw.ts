import type { Step } from "../../../lib/model/expression.js";
import { printSteps } from "../../../lib/model/print.js";
import type { Site } from "../site.js";

/** The last resort. `texts` are HCL, and `codes` stand between them. */
export function rawCode(site: Site, type: string, texts: readonly string[], codes: readonly string[] = []): string {
  site.context.findings.raw.push(site.location);
  const pieces = texts.map((text, i) => text.replace(/`|\$\{/g, "\\$&") + (i < codes.length ? `\${${codes[i]}}` : ""));
  return `hcl<${type}>\`${pieces.join("")}\``;
}

/** `steps` after the HCL `start`, as `rawCode` takes them. A key for which `keyCode` gives nothing stays HCL. */
export function rawSteps(
  start: string,
  steps: readonly Step[],
  keyCode: (step: Extract<Step, { kind: "index" }>) => string | undefined,
): { texts: string[]; codes: string[] } {
  const texts = [start];
  const codes: string[] = [];
  for (const step of steps) {
    const key = step.kind === "index" ? keyCode(step) : undefined;
    texts[codes.length] += key === undefined ? printSteps([step]) : "[";
    if (key !== undefined) texts[codes.push(key)] = "]";
  }
  return { texts, codes };
}
