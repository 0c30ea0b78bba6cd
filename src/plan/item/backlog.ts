import { headingText, type Line } from "../../markdown/lines.ts";
import { type Mark, opensHiddenText } from "../../markdown/outline.ts";
import { Extent, type Range, type Source } from "../../markdown/source.ts";
import { either, isPlaceholder, PRIORITY_ICONS, WORDS } from "../format/vocabulary.ts";
import { type IndexEntry, readIndex } from "./done_index.ts";
import {
  glanceAtHeading,
  isEmoji,
  readItemHeading,
  resemblesItemHeading,
  UNSEEN,
} from "./heading.ts";
import { Item, type Section } from "./item.ts";

/** A line that may have been meant as an item, but is not read as one. */
export type Stray = Extent & { readonly reason: "heading" | "bullet" | "inIndex" | "swallowed" };

export const INDEX_HEADING = new RegExp(either(WORDS.index).replace(/[ -]/g, "[\\s-]"), "i");
/** An item's heading that has lost its `###`, and so reads as a line of the item above. */
const UNMARKED = `(?:[-*+] )?(?:\\[[ x]\\] )?([A-Z]\\d+) — .* — (?:${
  PRIORITY_ICONS.join("|")
})(?!.)`;
const UNMARKED_LINE = new RegExp(`^${UNMARKED}`);
/** Finds what could be a heading or a checklist bullet with an ID, other than a plain item's. */
const STRAY_CANDIDATE = new RegExp(
  "(?:^(?!\\uFEFF)|^\\uFEFF|[\\r\\n])" +
    `(?=(?!### \\[[ x]\\] |##? [^[])${UNSEEN}#|[-*+] \\[.\\] \\**[A-Z]\\d+\\b|${UNMARKED})`,
  "g",
);

const LOOSE_BULLET = /^[ \t]*(?:[-*+]|\d+[.)])[ \t]+[^\s*-]/gm;
/** `- [ ] None` only keeps a section from being empty. */
const LOOSE_BOX = /^[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]*)?\[[ /~-]?\][ \t]+(?![_*(]*none\W*$)\S/gim;

/** `BACKLOG.md` or one of its archive files. */
export class Backlog {
  readonly sections: Section[] = [];
  readonly items: Item[] = [];
  readonly #source: Source;
  /** From the start of each Done Index's heading to the end of its section. */
  readonly #indexes: Range[] = [];
  #entries: IndexEntry[] | undefined;
  #byId: Map<string, Item> | undefined;
  #indexedIds: Set<string> | undefined;
  #strays: Stray[] | undefined;

  constructor(source: Source) {
    this.#source = source;
    const { outline } = source;
    for (let next = 0; next < outline.length;) next = this.#readPart(outline, next);
  }

  /** The first item with each ID. */
  get byId(): ReadonlyMap<string, Item> {
    if (this.#byId) return this.#byId;
    const byId = new Map<string, Item>();
    this.items.forEach((item) => byId.has(item.id) || byId.set(item.id, item));
    return this.#byId = byId;
  }

  /** The heading of the first Done Index. */
  get indexHeading(): Line | undefined {
    const [index] = this.#indexes;
    return index && this.#source.lines[this.#source.lineNumberAt(index.start) - 1];
  }

  /** The index's entries, those of removed items included. */
  get entries(): IndexEntry[] {
    if (this.#entries) return this.#entries;
    const entries: IndexEntry[] = [];
    for (const { start, end } of this.#indexes) {
      readIndex(this.#source, { start: start + this.#source.lineAt(start).length, end }, entries);
    }
    return this.#entries = entries;
  }

  get strays(): Stray[] {
    return this.#strays ??= this.#findStrays();
  }

  /** Whether it shows no sign of being stepwell's. */
  get isForeign(): boolean {
    return this.items.length === 0 && this.#indexes.length === 0;
  }

  /** The stretches of text that are neither an item nor an index. */
  get looseRanges(): Range[] {
    const { length } = this.#source.text;
    const taken = [...this.items, ...this.#indexes].sort((a, b) => a.start - b.start);
    let start = this.#source.text.startsWith("\uFEFF") ? 1 : 0;
    return [...taken, { start: length, end: length }].map((next) => {
      const range = { start, end: next.start };
      start = next.end;
      return range;
    });
  }

  /** Where each open task starts that is written as in a checklist, and so is not read. */
  get looseTasks(): number[] {
    const source = this.#source;
    const hasNoBoxes = this.isForeign && !/\[[ xX]\]/.test(source.text);
    const pattern = hasNoBoxes ? LOOSE_BULLET : LOOSE_BOX;
    return this.looseRanges.filter(({ start, end }) => end - start > 4).flatMap(({ start, end }) =>
      [...source.text.slice(start, end).matchAll(pattern)].map(({ index }) => start + index)
    ).filter((start) => !source.isHidden(start));
  }

  /** Reads from one mark up to the next H2 or rule, and gives that one's index. */
  #readPart(outline: readonly Mark[], first: number): number {
    const source = this.#source;
    const opening = outline[first]!;
    let last = first + 1;
    while (
      last < outline.length && outline[last]!.kind !== "h2" && outline[last]!.kind !== "rule"
    ) {
      last++;
    }
    const end = outline[last]?.start ?? source.text.length;
    const heading = opening.kind === "h2" && new Extent(source, opening.start, opening.end);
    if (heading && INDEX_HEADING.test(heading.written)) {
      this.#indexes.push({ start: opening.start, end });
      return last;
    }
    const section = heading ? sectionAt(heading) : undefined;
    if (section) this.sections.push(section);

    let start = -1;
    let glance: ReturnType<typeof glanceAtHeading>;
    let hidesText = false;
    for (let index = first; index <= last; index++) {
      const mark = index < last ? outline[index]! : undefined;
      const next = mark?.kind === "h3" ? glanceAtHeading(source, mark.start) : undefined;
      if (mark && !next) {
        hidesText ||= mark.kind === "hidden";
        continue;
      }
      const before = mark ? mark.start : end;
      if (glance) {
        const { id, mark, icon } = glance;
        const end = this.#itemEnd(start, before, section);
        this.items.push(new Item({ source, start, end, section, id, mark, icon, hidesText }));
      } else if (section) this.#findPlaceholders({ start: opening.end, end: before }, section);
      start = before;
      glance = next;
      hidesText = false;
    }
    return last;
  }

  /** The end of an item's last line that is not blank. */
  #itemEnd(start: number, before: number, section: Section | undefined): number {
    const source = this.#source;
    const text = source.text.slice(start, before).trimEnd();
    let end = start + text.length;
    if (source.text[end] !== "\n") end += source.lineAt(end).length;
    if (!section || !/(?:items|punkte)\.?$/i.test(text.slice(-7))) return end;

    // An item typed in above the placeholder does not own it.
    const lastLine = start + Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
    if (!isPlaceholder(source.lineAt(lastLine)) || source.isHidden(lastLine)) return end;
    section.placeholders.push(new Extent(source, lastLine, end));
    return this.#itemEnd(start, lastLine, undefined);
  }

  #findPlaceholders({ start, end }: Range, section: Section): void {
    const source = this.#source;
    for (const found of source.text.slice(start, end).matchAll(/[\r\n](>[^\r\n]*)/g)) {
      const offset = start + found.index + 1;
      if (!isPlaceholder(found[1]!) || source.isHidden(offset)) continue;
      section.placeholders.push(new Extent(source, offset, offset + found[1]!.length));
    }
  }

  #findStrays(): Stray[] {
    const source = this.#source;
    const strays: Stray[] = [];
    const add = (start: number, reason: Stray["reason"]) => {
      const line = new Extent(source, start, start + source.lineAt(start).length);
      if (reason === "swallowed" || !source.isHidden(start)) {
        strays.push(Object.assign(line, { reason }));
      }
    };
    let [item, index] = [0, 0];
    for (const found of source.text.matchAll(STRAY_CANDIDATE)) {
      const start = found.index + found[0].length;
      const text = source.lineAt(start);
      while ((this.items[item]?.end ?? Infinity) < start) item++;
      while ((this.#indexes[index]?.end ?? Infinity) <= start) index++;
      if ((this.#indexes[index]?.start ?? Infinity) < start || readItemHeading(text)) continue;
      const isInItem = (this.items[item]?.start ?? Infinity) <= start;
      if (resemblesItemHeading(text)) add(start, "heading");
      else if (!isInItem && /^[-*+] \[/.test(text)) add(start, "bullet");
      else if (this.#isUnmarkedHeading(text)) add(start, "heading");
    }
    for (const { start, end } of this.#indexes) {
      for (const found of source.text.slice(start, end).matchAll(/[\r\n](###[^\r\n]*)/g)) {
        if (readItemHeading(found[1]!)) add(start + found.index + 1, "inIndex");
      }
    }
    for (const start of swallowedHeadings(source)) add(start, "swallowed");
    return strays.sort((a, b) => a.start - b.start);
  }

  /** A line that names a known item in this form is only a mention of it. */
  #isUnmarkedHeading(text: string): boolean {
    const id = UNMARKED_LINE.exec(text)?.[1];
    if (id === undefined || this.byId.has(id)) return false;
    this.#indexedIds ??= new Set(this.entries.map((entry) => entry.id));
    return !this.#indexedIds.has(id);
  }
}

/** The section that an H2 opens. */
export function sectionAt(heading: Extent): Section {
  const label = headingText({ text: heading.written });
  const [word = ""] = /^\S+/.exec(label) ?? [];
  const icon = isEmoji(word) ? word.replace(/[\uFE0E\uFE0F]/g, "") : undefined;
  return {
    get heading() {
      return heading.block[0]!;
    },
    get line() {
      return heading.line;
    },
    label,
    title: icon ? label.slice(word.length).trim() : label,
    priority: PRIORITY_ICONS.find((known) => known === icon),
    placeholders: [],
  };
}

/** The offsets of the item headings that seem to be hidden by mistake. */
function swallowedHeadings({ outline, text }: Source): number[] {
  // One closer too few pairs the fences wrongly, and leaves the last one open.
  const lastUnclosed = outline.findLast(({ kind, start }) =>
    kind === "unclosed" && !text.slice(start, start + 7).includes("<!--")
  );
  const isBeforeUnclosed = ({ start }: Mark) => start < (lastUnclosed?.start ?? 0);
  return outline.filter(({ kind }) => kind === "hidden").flatMap((mark) => {
    const hidden = text.slice(mark.start, mark.end);
    const headings = [...hidden.matchAll(/(?<=[\r\n])###[^\r\n]*/g)]
      .filter(([line]) => readItemHeading(line));
    const marker = /^[^\r\n]*?(`{3,}|~{3,}|<!--)/.exec(hidden)?.[1];
    if (headings.length === 0 || !marker) return [];
    const lines = hidden.slice(headings[0]!.index).split(/\r\n?|\n/);
    const isSuspect = lines.some((line) => opensAnother(marker, line)) ||
      // An arrow in the middle of a line was hardly meant to end a comment.
      (marker === "<!--" ? !lines.at(-1)!.trimEnd().endsWith("-->") : isBeforeUnclosed(mark));
    return isSuspect ? headings.map(({ index }) => mark.start + index) : [];
  });
}

/** Whether a line within hidden text was meant to open a fence or comment of its own. */
function opensAnother(marker: string, line: string): boolean {
  const bare = line.trim();
  return opensHiddenText(line) && bare.startsWith(marker) &&
    (marker === "<!--" || /[^`~]/.test(bare));
}
