import type { Site } from "../site.js";

/** The last resort. `texts` are HCL, and `codes` stand between them. */
export function rawCode(site: Site, type: string, texts: readonly string[], codes: readonly string[] = []): string {
  site.context.findings.raw.push(site.location);
  const pieces = texts.map((text, i) => text.replace(/`|\$\{/g, "\\$&") + (i < codes.length ? `\${${codes[i]}}` : ""));
  return `hcl<${type}>\`${pieces.join("")}\``;
}
