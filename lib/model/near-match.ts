import { distance } from "fastest-levenshtein";

/** The candidates that `name` could be a slip for, nearest first. Case, `_` and `-` are not counted. */
export function nearMatches(name: string, candidates: Iterable<string>): string[] {
  const wanted = fold(name);
  const allowed = wanted.length < 4 ? 1 : wanted.length < 12 ? 2 : 3;
  const matches: [candidate: string, edits: number][] = [];
  for (const candidate of candidates) {
    const folded = fold(candidate);
    if (candidate === name || Math.abs(folded.length - wanted.length) > allowed) continue;
    const edits = distance(wanted, folded);
    if (edits <= allowed && edits < Math.max(wanted.length, folded.length)) matches.push([candidate, edits]);
  }
  return matches.sort((a, b) => a[1] - b[1]).map(([candidate]) => candidate);
}

/** A remedy that offers the nearest candidate, if any is near. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  const [nearest] = nearMatches(name, candidates);
  return nearest === undefined ? undefined : `did you mean ${nearest}?`;
}

function fold(name: string): string {
  return name.toLowerCase().replace(/[_-]/g, "");
}
