import { isLocalSource } from "../../model/paths.js";

/** How the engine will get a module. Whatever could be a registry address counts as one. */
export function kindOfSource(source: string): "local" | "registry" | "download" | "invalid" {
  if (isLocalSource(source)) return "local";
  if (/::|:\/\/|^(?:[/\\]|[a-z]:[/\\]|git@|github\.com\/|bitbucket\.org\/)/i.test(source)) return "download";
  const [first = "", ...others] = source.replace(/\/\/.*/s, "").split("/");
  return others.length === 2 || /[^.][.:]/.test(first) ? "registry" : "invalid";
}

/**
 * Whether an installation was made for this source. The engine records a longer form, with a host, a scheme or `.git`
 * added and the parts perhaps in another order, but it keeps every word.
 */
export function isSameSource(written: string, recorded: string): boolean {
  const words = (source: string): string[] => source.toLowerCase().match(/[a-z]+|\d+(?:\.\d+)*/g) ?? [];
  const kept = new Set(words(`${recorded} ${recorded.replace(/%([0-9a-f]{2})/gi, unescapeByte)}`));
  return words(written).every((word) => kept.has(word));
}

function unescapeByte(_escape: string, digits: string): string {
  return String.fromCharCode(Number.parseInt(digits, 16));
}
