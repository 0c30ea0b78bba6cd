import { type Line, scanLines } from "./lines.ts";
import { lineAt, type Mark, readOutline } from "./outline.ts";

/** Offsets into a text; `end` is not included. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A text, read no further than is asked: first its outline, and its lines only on demand. */
export class Source {
  readonly text: string;
  #outline: Mark[] | undefined;
  #lines: readonly Line[] | undefined;
  readonly #isOneBlock: boolean;

  /** With `block`, the text is that of those lines of a draft, and is only ever taken whole. */
  constructor(text: string, block?: readonly Line[]) {
    this.text = text;
    this.#lines = block;
    this.#isOneBlock = block !== undefined;
  }

  get outline(): readonly Mark[] {
    return this.#outline ??= readOutline(this.text);
  }

  get lines(): readonly Line[] {
    return this.#lines ??= scanLines(this.text, this.outline);
  }

  /** The text from `offset` to the end of its line. */
  lineAt(offset: number): string {
    return lineAt(this.text, offset);
  }

  /** From 1. */
  lineNumberAt(offset: number): number {
    return countWhile(this.lines, (line) => line.offset <= offset);
  }

  /** The lines that start within the range, both its ends included. */
  linesIn({ start, end }: Range): readonly Line[] {
    if (this.#isOneBlock) return this.lines;
    return this.lines.slice(this.lineNumberAt(start - 1), this.lineNumberAt(end));
  }

  /** Whether `offset` lies in fenced code, a comment or front matter. */
  isHidden(offset: number): boolean {
    const mark = this.outline[countWhile(this.outline, ({ start }) => start <= offset) - 1];
    return mark?.kind === "hidden" && offset <= mark.end;
  }
}

/** Some whole lines of a source, without the last line end. */
export class Extent implements Range {
  declare readonly source: Source;
  declare readonly start: number;
  declare readonly end: number;
  declare private knownBlock?: readonly Line[];

  constructor(source: Source, start: number, end: number) {
    this.source = source;
    this.start = start;
    this.end = end;
  }

  /** As it stands in the file. */
  get written(): string {
    return this.source.text.slice(this.start, this.end);
  }

  /** Its lines joined with LF. */
  get raw(): string {
    const { written } = this;
    return written.includes("\r") ? written.replace(/\r\n?/g, "\n") : written;
  }

  get block(): readonly Line[] {
    return this.knownBlock ??= this.source.linesIn(this);
  }

  /** The number of its first line, from 1. */
  get line(): number {
    return this.source.lineNumberAt(this.start);
  }
}

/** How many of the sorted values come before the first that fails the test. */
export function countWhile<T>(values: readonly T[], test: (value: T) => boolean): number {
  let low = 0;
  for (let high = values.length; low < high;) {
    const middle = (low + high) >> 1;
    if (test(values[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}
