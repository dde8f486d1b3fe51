import { type Location, type Place, toLocation } from "../model/location.js";

/** Text to parse, and where each of its characters stands for the user. */
export interface Source {
  readonly text: string;
  /** The file is not valid UTF-8, so U+FFFD in the text stands for bytes that could not be read. */
  readonly damaged?: boolean | undefined;
  placeAt(offset: number): Place;
}

/** Text that begins at `start`, which for a whole file is its first column. */
export class SourceText implements Source {
  #lineStarts: number[] | undefined;

  constructor(
    readonly text: string,
    private readonly start: Place,
    readonly damaged = false,
  ) {}

  placeAt(offset: number): Place {
    // With a path, the start is that of an enclosing call, and counting from it would mislead.
    return this.start.path ? this.start : new LazyPlace(this, offset);
  }

  locate(offset: number): Location {
    this.#lineStarts ??= findLineStarts(this.text);
    const starts = this.#lineStarts;
    let low = 0;
    for (let high = starts.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    const { file, line, column } = this.start;
    return { file, line: line + low, column: Math.max(0, offset - (starts[low] as number)) + (low === 0 ? column : 1) };
  }
}

export function startOfFile(file: string): Place {
  return { file, line: 1, column: 1 };
}

function findLineStarts(text: string): number[] {
  // Editors do not count a byte order mark as a column.
  const starts = [text.startsWith("\ufeff") ? 1 : 0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  return starts;
}

interface Locator {
  locate(offset: number): Location;
}

/** Few places are ever reported, so lines are counted only on demand. */
export class LazyPlace implements Place {
  readonly #locator: Locator;
  readonly #offset: number;

  constructor(locator: Locator, offset: number) {
    this.#locator = locator;
    this.#offset = offset;
  }

  get file(): string {
    return this.#locator.locate(this.#offset).file;
  }

  get line(): number {
    return this.#locator.locate(this.#offset).line;
  }

  get column(): number {
    return this.#locator.locate(this.#offset).column;
  }

  toJSON(): Location {
    return toLocation(this);
  }
}
