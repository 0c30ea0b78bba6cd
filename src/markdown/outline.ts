/**
 * Finds the few lines of a text that give it structure. One pattern skips all the others, which
 * is several times faster than visiting every line.
 */

/**
 * - `hidden`: fenced code, an HTML comment or front matter, which is never structure.
 * - `unclosed`: opens a fence or comment that never ends. It hides nothing, so that one slip
 *   cannot make the rest of a file vanish.
 * - `conflict`: a marker that git left.
 */
export type MarkKind = "h1" | "h2" | "h3" | "rule" | "hidden" | "unclosed" | "conflict";

/** One line, or all the lines of hidden text, without the last line end. */
export interface Mark {
  readonly kind: MarkKind;
  readonly start: number;
  readonly end: number;
}

export const BYTE_ORDER_MARK = "\uFEFF";

/** Patterns for use in others. JavaScript's own `^`, `$` and `.` know more line ends than Markdown. */
export const REST_OF_LINE = "[^\\r\\n]*";
export const SPACE = "[^\\S\\r\\n]";
export const AT_LINE_END = "(?![^\\r\\n])";

const FENCE_INDENT = " {0,3}(?:(?:[-*+]|\\d{1,9}[.)]) {1,4})?";
const COMMENT = " {0,3}<!--";
const FENCE_OPENER = new RegExp(`^(${FENCE_INDENT})(\`{3,}|~{3,})`);
const COMMENT_OPENER = new RegExp(`^${COMMENT}`);
const CONFLICT_MARKER = /^(?:<{7,}|>{7,}|\|{7,})(?= |$)|^={7,}(?=\s*$)/;
/** Git's `conflict-marker-size` makes them longer. */
const USUAL_MARKER_SIZE = 7;
const FRONT_MATTER = /^---[ \t]*(?:\r\n?|\n)["']?[\w-]+["']?[ \t]*:/;
const LINE = new RegExp(REST_OF_LINE, "y");
const CANDIDATE = new RegExp(
  `[\\r\\n](?:#{1,3}(?!\\S)|-{3,}${SPACE}*${AT_LINE_END}|[<>|=]{7}|${COMMENT}|${FENCE_INDENT}(?:\`\`\`|~~~))` +
    REST_OF_LINE,
  "g",
);

/** Never fails. With `isFragment`, the text is to stand in the middle of a document. */
export function readOutline(text: string, { isFragment = false } = {}): Mark[] {
  const top = !isFragment && text[0] === BYTE_ORDER_MARK ? 1 : 0;
  const marks: Mark[] = [];
  const closers = new CloserSearch(text);
  const hasFrontMatter = !isFragment && FRONT_MATTER.test(text.slice(top));
  let position = (hasFrontMatter && closers.frontMatter()) || top;
  if (position > top) marks.push({ kind: "hidden", start: top, end: position });

  // The first line has no line end before it, so it is lent one.
  CANDIDATE.lastIndex = 0;
  let found = position === top ? CANDIDATE.exec(`\n${lineAt(text, top)}`) : null;
  let start = top;
  // The size of the markers, within a conflict.
  for (let conflict = 0;; found = null) {
    if (!found) {
      CANDIDATE.lastIndex = position;
      found = CANDIDATE.exec(text);
      if (!found) return marks;
      start = found.index + 1;
    }
    const first = text[start];
    position = start + found[0].length - 1;
    let kind: MarkKind;
    if (first === "#") {
      kind = text[start + 1] !== "#" ? "h1" : text[start + 2] !== "#" ? "h2" : "h3";
    } else if (first === "-" && text[start + 1] === "-") kind = "rule";
    else {
      const line = found[0].slice(1);
      const size = CONFLICT_MARKER.exec(line)?.[0].length;
      // A longer run of signs may well be prose, unless it is part of a whole conflict.
      const isMarker = size === conflict || (size === USUAL_MARKER_SIZE && first !== "=") ||
        (size && first === "<" && closers.closesConflict(size, start));
      if (isMarker) {
        kind = "conflict";
        conflict = first === ">" ? 0 : size;
      } else if (opensHiddenText(line)) {
        const end = closers.after(line, start);
        kind = end === undefined ? "unclosed" : "hidden";
        position = end ?? position;
      } else continue;
    }
    marks.push({ kind, start, end: position });
  }
}

/** The text from `offset` to the end of its line. */
export function lineAt(text: string, offset: number): string {
  LINE.lastIndex = offset;
  return LINE.exec(text)![0];
}

/** Whether the line would open a fence or a comment. */
export function opensHiddenText(line: string): boolean {
  return fenceOpener(line) !== undefined || COMMENT_OPENER.test(line);
}

function fenceOpener(line: string): { indent: number; fence: string } | undefined {
  const run = FENCE_OPENER.exec(line);
  const isInlineCode = run?.[2]?.[0] === "`" && line.includes("`", run[0].length);
  return run && !isInlineCode ? { indent: run[1]!.length, fence: run[2]! } : undefined;
}

/** Finds where hidden text ends, and remembers what it has ruled out so as to stay linear. */
class CloserSearch {
  readonly #text: string;
  /** Per kind of closer, the longest one left, once a search has seen them all. */
  readonly #longest = new Map<string, number>();
  /** By size. */
  #lastClosingMarkers: Map<number, number> | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  frontMatter(): number | undefined {
    return this.#search(`[\\r\\n](---|\\.\\.\\.)${SPACE}*${AT_LINE_END}`, 1, 3);
  }

  /** Whether a conflict's closing marker of this size comes after `start`. */
  closesConflict(size: number, start: number): boolean {
    this.#lastClosingMarkers ??= new Map(
      Array.from(
        this.#text.matchAll(/[\r\n](>{7,}) /g),
        (found) => [found[1]!.length, found.index],
      ),
    );
    return (this.#lastClosingMarkers.get(size) ?? 0) > start;
  }

  /** The end of the line that closes what `opener`, at `start`, opens. */
  after(opener: string, start: number): number | undefined {
    const opened = fenceOpener(opener);
    if (!opened) return this.#search(`(-->)${REST_OF_LINE}`, start, 3);
    const { indent, fence } = opened;
    const closer = `[\\r\\n] {0,${indent + 3}}(${fence[0]}{3,})${SPACE}*${AT_LINE_END}`;
    return this.#search(closer, start, fence.length);
  }

  #search(closer: string, from: number, length: number): number | undefined {
    if (length > (this.#longest.get(closer) ?? Infinity)) return undefined;
    const pattern = new RegExp(closer, "g");
    pattern.lastIndex = from;
    let longest = 0;
    for (let found; (found = pattern.exec(this.#text));) {
      if (found[1]!.length >= length) return pattern.lastIndex;
      longest = Math.max(longest, found[1]!.length);
    }
    this.#longest.set(closer, longest);
    return undefined;
  }
}
