/** Text as paragraphs that can neither end a doc comment nor start a tag in it. What is not text is left out. */
export function docText(...paragraphs: readonly unknown[]): string | undefined {
  const texts = paragraphs.flatMap((text) =>
    typeof text === "string" && text.trim() ? [escapeText(text.trim())] : [],
  );
  return texts.length === 0 ? undefined : texts.join("\n\n");
}

/** `doc`, with the tag that makes editors strike a name out. */
export function deprecate(doc: string | undefined, reason: unknown): string {
  return `${doc === undefined ? "" : `${doc}\n`}@deprecated ${docText(reason) ?? ""}`.trimEnd();
}

/** One character beyond Latin-1 doubles the memory that the whole file takes, and dashes are the usual ones. */
function escapeText(text: string): string {
  return text
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "")
    .replace(/[\u2013\u2014]/g, "-")
    .replaceAll("*/", "*\\/")
    .replace(/(?<=^|[\s{*])@/g, "\\@");
}
