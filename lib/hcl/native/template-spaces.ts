/** A line of a template's text, or the part of one that lies between sequences. */
export interface Piece {
  readonly kind: "text";
  text: string;
}

// Unicode's White_Space, which is not quite what JavaScript's `trim` removes.
const SPACE = /[\t-\r \u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/;

function leadingSpaces(text: string): number {
  let count = 0;
  while (SPACE.test(text.charAt(count))) count++;
  return count;
}

export function stripStart(text: string): string {
  return text.slice(leadingSpaces(text));
}

export function stripEnd(text: string): string {
  let end = text.length;
  while (SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/**
 * Removes the indentation that the lines of a `<<-` heredoc share. `pieces` has a gap for each sequence.
 * As in the engine, strip markers have acted already, and blank lines neither count nor change.
 */
export function removeIndentation(pieces: readonly (Piece | undefined)[]): void {
  const indented: Piece[] = [];
  let shared = Number.POSITIVE_INFINITY;
  let startsLine = true;
  for (const piece of pieces) {
    const endsLine = piece?.text.endsWith("\n") ?? false;
    if (startsLine) {
      if (!piece) return;
      const spaces = leadingSpaces(piece.text);
      if (!endsLine || spaces < piece.text.length) {
        shared = Math.min(shared, spaces);
        indented.push(piece);
      }
    }
    startsLine = endsLine;
  }
  for (const piece of indented) piece.text = piece.text.slice(shared);
}
