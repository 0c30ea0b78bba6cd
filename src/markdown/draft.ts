import { applyEdits, type Edit, sharedEnds } from "./edit.ts";
import { endOfSection, endOfText, type Line, scanFragment } from "./lines.ts";
import { BYTE_ORDER_MARK } from "./outline.ts";

/** More arguments than this can overflow the stack. */
const SPLICE_CHUNK = 10_000;
const NEARBY_LINES = 50;

/**
 * A text being edited line by line. Lines keep their identity, so a position found before one
 * edit is still valid after it. In the end it gives the edits, never a printed document.
 */
export class Draft {
  readonly lines: Line[];
  /** The line end that most of the text has, and that new lines get. */
  readonly lineEnd: string;
  readonly #text: string;
  readonly #lacksFinalEnd: boolean;
  /** How many lines it has gained, once it was touched. */
  #growth: number | undefined;
  #lastEdit = 0;
  /** By heading: the H2 or rule that ends its section, or `null` for the end of the text. */
  readonly #sectionEnds = new Map<Line, Line | null>();

  constructor(source: { text: string; lines: readonly Line[] }, fallbackLineEnd = "\n") {
    this.#text = source.text;
    this.lines = source.lines.slice();
    this.lineEnd = commonLineEnd(source.text) ?? fallbackLineEnd;
    this.#lacksFinalEnd = source.lines.at(-1)?.end === "";
  }

  /** Whether its lines are still the very ones it started with. */
  get isUntouched(): boolean {
    return this.#growth === undefined;
  }

  /** Whether its text differs from the one it started with. */
  get isChanged(): boolean {
    return !this.isUntouched && (this.#growth !== 0 || this.edits().length > 0);
  }

  /** The text as it reads now. */
  get text(): string {
    return applyEdits(this.#text, this.edits());
  }

  indexOf(line: Line): number {
    // Most edits follow on from the one before.
    let index = this.lines.indexOf(line, Math.max(0, this.#lastEdit - NEARBY_LINES));
    if (index < 0) index = this.lines.indexOf(line);
    if (index < 0) throw new RangeError(`Line is not in the draft: ${line.text}`);
    return index;
  }

  /** The position after the last line of a section that is not blank. */
  tailOf(heading: Line): number {
    // The line that ends the section is remembered, so that adding many blocks stays quick.
    const known = this.#sectionEnds.get(heading);
    let end = known === null ? this.lines.length : known ? this.lines.indexOf(known) : -1;
    if (end < 0) {
      end = endOfSection(this.lines, this.indexOf(heading));
      this.#sectionEnds.set(heading, this.lines[end] ?? null);
    }
    return endOfText(this.lines, 0, end);
  }

  isBlank(index: number): boolean {
    return this.lines[index]?.kind === "blank";
  }

  /** Gives the new lines. */
  insert(index: number, texts: readonly string[]): Line[] {
    const added = scanFragment(texts, this.lineEnd);
    for (let done = 0; done < added.length; done += SPLICE_CHUNK) {
      this.lines.splice(index + done, 0, ...added.slice(done, done + SPLICE_CHUNK));
    }
    this.#growth = (this.#growth ?? 0) + added.length;
    this.#lastEdit = index;
    if (added.some(({ kind }) => kind === "h2" || kind === "rule")) this.#sectionEnds.clear();
    return added;
  }

  /** Inserts a blank line and then `texts`. Gives the lines made from `texts`. */
  insertParagraph(index: number, texts: readonly string[]): Line[] {
    if (index === 0) return this.insert(0, texts);
    return this.insert(index, [""].concat(texts)).slice(1);
  }

  remove(index: number, count: number): void {
    this.lines.splice(index, count);
    this.#growth = (this.#growth ?? 0) - count;
    this.#lastEdit = index;
  }

  /** Removes a block, and the blank line that would be left doubled or dangling. */
  cut(block: readonly Line[]): void {
    const index = this.indexOf(block[0]!);
    this.remove(index, block.length);
    if (!this.isBlank(index - 1)) return;
    if (this.isBlank(index)) this.remove(index, 1);
    else if (index === this.lines.length) this.remove(index - 1, 1);
  }

  /** Makes `block` read as `texts`, touching only the lines that differ. Gives the new block. */
  rewrite(block: readonly Line[], texts: readonly string[]): Line[] {
    const start = this.indexOf(block[0]!);
    const { head, tail } = sharedEnds(block.map((line) => line.text), texts);
    this.remove(start + head, block.length - head - tail);
    this.insert(start + head, texts.slice(head, texts.length - tail));
    // A changed line keeps its own line end, and its kind depends on the whole block.
    const scanned = scanFragment(texts, this.lineEnd);
    scanned.forEach(({ kind }, offset) => {
      const line = this.lines[start + offset]!;
      const isNew = offset >= head && offset < texts.length - tail;
      const end = (isNew && offset < block.length - tail && block[offset]!.end) || line.end;
      if (isNew || line.kind !== kind) this.lines[start + offset] = { ...line, kind, end };
    });
    return this.lines.slice(start, start + texts.length);
  }

  edits(): Edit[] {
    if (this.isUntouched) return [];
    const edits: Edit[] = [];
    let done = this.#text.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
    let added = "";
    const flush = (end: number) => {
      if (this.#text.slice(done, end) !== added) edits.push({ start: done, end, text: added });
      added = "";
    };
    const { lines } = this;
    const last = lines.length - 1;
    for (let index = 0; index <= last; index++) {
      const line = lines[index]!;
      const isOpenEnded = index === last && this.#lacksFinalEnd && line.text !== "";
      const end = isOpenEnded ? "" : line.end || this.lineEnd;
      if (line.offset < 0 || end !== line.end) {
        added += line.text + end;
        continue;
      }
      if (added !== "" || line.offset !== done) flush(line.offset);
      done = line.offset + line.text.length + end.length;
    }
    flush(this.#text.length);
    return edits;
  }
}

/** The line end that most of a text has, if it has any. */
export function commonLineEnd(text: string): string | undefined {
  if (!text.includes("\r")) return text.includes("\n") ? "\n" : undefined;
  const count = (end: string) => text.split(end).length - 1;
  const pairs = count("\r\n");
  const [feeds, carriages] = [count("\n") - pairs, count("\r") - pairs];
  return feeds >= Math.max(pairs, carriages) ? "\n" : pairs >= carriages ? "\r\n" : "\r";
}
