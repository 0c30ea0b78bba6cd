import { BYTE_ORDER_MARK, type Mark, type MarkKind, readOutline } from "./outline.ts";

/** What a line is to the structure of a document. */
type LineKind = MarkKind | "blank" | "text";

export interface Line {
  readonly text: string;
  /** The line end; empty on a last line that has none. */
  readonly end: string;
  readonly kind: LineKind;
  /** Where it starts in the text it was read from; -1 for a line that an edit made. */
  readonly offset: number;
}

/** Reads any text. A byte-order mark and the lines with their ends rejoin to it exactly. */
export function scanLines(text: string, outline: readonly Mark[] = readOutline(text)): Line[] {
  let offset = text[0] === BYTE_ORDER_MARK ? 1 : 0;
  const texts = text.slice(offset).split(text.includes("\r") ? /\r\n?|\n/ : "\n");
  if (texts.at(-1) === "") texts.pop();
  const kindAt = kindReader(outline);
  return texts.map((line) => {
    const start = offset;
    const stop = start + line.length;
    const end = text[stop] === "\r" && text[stop + 1] === "\n" ? "\r\n" : text[stop] ?? "";
    offset = stop + end.length;
    return { text: line, end, kind: kindAt(start, line), offset: start };
  });
}

/** Reads lines that are to stand in the middle of a document. */
export function scanFragment(texts: readonly string[], end: string): Line[] {
  const kindAt = kindReader(readOutline(texts.join("\n"), { isFragment: true }));
  let offset = 0;
  return texts.map((text) => {
    const kind = kindAt(offset, text);
    offset += text.length + 1;
    return { text, end, kind, offset: -1 };
  });
}

/** The words of a heading, without its `#` marks. */
export function headingText(line: Pick<Line, "text">): string {
  return line.text.replace(/^#+/, "").trim();
}

/** The index after the last line in `from` up to `to` that is not blank; `from` if all are. */
export function endOfText(lines: readonly Line[], from: number, to: number): number {
  while (to > from && lines[to - 1]!.kind === "blank") to--;
  return to;
}

/** The index of the next H2 or rule after `heading`, or the number of lines. */
export function endOfSection(lines: readonly Line[], heading: number): number {
  let index = heading + 1;
  while (index < lines.length && lines[index]!.kind !== "h2" && lines[index]!.kind !== "rule") {
    index++;
  }
  return index;
}

export function joinLines(lines: readonly Line[]): string {
  return lines.map((line) => line.text).join("\n");
}

/** Gives a function that tells each line's kind, asked in order. */
function kindReader(outline: readonly Mark[]): (offset: number, text: string) => LineKind {
  let index = 0;
  let mark = outline[0];
  return (offset, text) => {
    if (mark !== undefined && mark.end < offset) mark = outline[++index];
    if (mark !== undefined && mark.start <= offset) return mark.kind;
    return text === "" || (text[0] !== "-" && text.trim() === "") ? "blank" : "text";
  };
}
