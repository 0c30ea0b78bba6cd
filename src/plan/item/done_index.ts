import { escapeInline, unescapeInline } from "../../markdown/escape.ts";
import type { Line } from "../../markdown/lines.ts";
import { AT_LINE_END, REST_OF_LINE, SPACE } from "../../markdown/outline.ts";
import { Extent, type Range, type Source } from "../../markdown/source.ts";
import { cellText, isDelimiterRow, splitTableLine } from "../../markdown/table.ts";
import { continuesParagraph } from "../../markdown/wrapping.ts";
import { DASH, either, WORDS } from "../format/vocabulary.ts";

interface EntryFacts {
  id: string;
  summary: string;
  sha: string | undefined;
  removed: boolean;
}

/** What the Done Index says of one ID. A line that names several gives one entry each. */
export class IndexEntry extends Extent {
  declare readonly id: string;
  declare readonly summary: string;
  declare readonly sha: string | undefined;
  /** Dropped rather than done. */
  declare readonly removed: boolean;

  constructor(source: Source, { start, end }: Range, facts: EntryFacts) {
    super(source, start, end);
    this.id = facts.id;
    this.summary = facts.summary;
    this.sha = facts.sha;
    this.removed = facts.removed;
  }
}

const OUTCOME = `(?:(${either(WORDS.done)})|${either(WORDS.removed)})\\b`;
/** The outcome where it is surely one, and not a title that goes on. */
const CLEAR_OUTCOME = new RegExp(
  `\\s(?:[—–]|--?)\\s+${OUTCOME}(?=$|[.,:;]|\\s(?:\\(|in\\s))`,
  "i",
);
const ANY_OUTCOME = new RegExp(`\\s(?:[—–]|--?)\\s+${OUTCOME}`, "i");
const DASH_BEFORE_OUTCOME = new RegExp(`(?<=^|\\s)(?:[—–]|--?)(?=\\s+${OUTCOME})`, "gi");
/** A whole bullet as stepwell writes it, with no dash or escape in its summary. */
const PLAIN_BULLET = new RegExp(
  `\\r?\\n- ([A-Z]\\d+) — ((?:[^\\r\\n—–&-]|(?<=\\w)-){1,1000}) — ${either(WORDS.done)}` +
    `(?: \\(${REST_OF_LINE})?(?=\\r?\\n(?:- |${SPACE}*${AT_LINE_END})|$)`,
  "y",
);

const ID_OR_RANGE = /([A-Z])(\d{1,9})(?:\s?(?:[–—-]|\.{2,3}|…)\s?\1?(\d{1,9}))?(?![\w-])/y;
const ID_SEPARATOR = /\s?(?:[,;/+&]|\band\b|\bund\b)\s?/y;
const LONGEST_RANGE = 1000;
const NOTHING_TO_READ = /\r?\n(?:> [^\r\n|]*)?(?=\r?\n|$)/y;

/** Reads an index into `entries`. `range` starts at the end of its heading. */
export function readIndex(source: Source, range: Range, entries: IndexEntry[]): void {
  // An index runs to thousands of plain lines, which need not be looked at one by one.
  const { text } = source;
  let position = range.start;
  while (position < range.end) {
    PLAIN_BULLET.lastIndex = NOTHING_TO_READ.lastIndex = position;
    const plain = PLAIN_BULLET.exec(text);
    if (plain) {
      const start = position + (text[position] === "\r" ? 2 : 1);
      const facts = { id: plain[1]!, summary: plain[2]!.trim(), sha: undefined, removed: false };
      position = PLAIN_BULLET.lastIndex;
      entries.push(new IndexEntry(source, { start, end: position }, facts));
    } else if (NOTHING_TO_READ.test(text)) position = NOTHING_TO_READ.lastIndex;
    else break;
  }
  if (text.slice(position, range.end).trim() === "") return;
  readIndexLines(source, source.linesIn({ start: position + 1, end: range.end - 1 }), entries);
}

/** Reads any index lines: bullets, also wrapped ones, and tables. */
function readIndexLines(source: Source, lines: readonly Line[], entries: IndexEntry[]): void {
  let inTable = false;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!;
    if (line.kind !== "text") continue;
    let end = index + 1;
    let found: EntryFacts[] = [];
    if (isDelimiterRow(line.text)) inTable = true;
    else if (/^[-*+][ \t]/.test(line.text)) {
      while (continuesParagraph(lines[end])) end++;
      found = readIndexBullet(lines.slice(index, end).map(({ text }) => text.trim()).join(" "));
    } else if (inTable && !isDelimiterRow(lines[end]?.text ?? "")) {
      // Away from its table, a line needs its opening pipe to be a row rather than prose.
      const isRow = line.text.trimStart()[0] === "|" || lines[index - 1]!.text.includes("|");
      if (isRow) found = readRow(line.text);
    }
    const last = lines[end - 1]!;
    const range = { start: line.offset, end: last.offset + last.text.length };
    for (const facts of found) entries.push(new IndexEntry(source, range, facts));
    index = end - 1;
  }
}

export interface IndexLine {
  bullet: string;
  dash: string;
  id: string;
  title: string;
  /** The word for done or removed. */
  outcome: string;
  note?: string;
}

export function writeIndexLine({ bullet, dash, id, title, outcome, note }: IndexLine): string {
  // "done (done in 4be91c7)" would say it twice.
  const where = note?.match(new RegExp(`^${outcome} (in .+)`, "is"))?.[1];
  const ending = where ? ` ${where}` : note ? ` (${note})` : "";
  const summary = escapeInline(title, DASH_BEFORE_OUTCOME);
  return `${bullet} ${id}${dash}${summary || id}${dash}${outcome}${ending}`;
}

/** The entries of one bullet, given on one line. */
export function readIndexBullet(bullet: string): EntryFacts[] {
  const text = bullet.slice(2).trim();
  const dash = DASH.exec(text);
  if (!dash) return [];
  // From the dash's own space, so that an empty summary still has one before the next dash.
  const rest = text.slice(dash.index + dash[0].length - 1);
  const outcome = CLEAR_OUTCOME.exec(rest) ?? ANY_OUTCOME.exec(rest);
  if (!outcome) return [];
  const named = text.slice(0, dash.index).trim();
  const listed = leadingIds(named);
  const summary = unescapeInline(rest.slice(0, outcome.index).trim());
  const sha = /^ in `([^`]+)`/.exec(rest.slice(outcome.index + outcome[0].length))?.[1];
  const removed = outcome[1] === undefined;
  const ids = listed.length === named.length ? listed.ids : [named];
  return ids.map((id) => ({ id, summary, sha, removed }));
}

function readRow(row: string): EntryFacts[] {
  const cells = splitTableLine(row)?.cells ?? [];
  if (cells.length < 2) return [];
  const column = cells.length === 2 ? 0 : 1;
  const text = cellText(cells[column]).replace(/^\*\*([^*]+)\*\*/, "$1");
  if (text === "") return [];
  const listed = leadingIds(text);
  const named = listed.length > 0 ? text.slice(0, listed.length) : /^\S+/.exec(text)![0];
  const summary = text.slice(named.length).replace(/^:|^\s[—–-]\s/, "").trim();
  const sha = /`([^`]+)`/.exec(cells[column + 1]!)?.[1];
  return (listed.length > 0 ? listed.ids : [named]).map((id) => ({
    id,
    summary,
    sha,
    removed: false,
  }));
}

/** The IDs that `text` starts with, such as `L1–L11` or `H1, H2`, and the length they take. */
function leadingIds(text: string): { ids: string[]; length: number } {
  const ids: string[] = [];
  let length = 0;
  for (let position = 0; ids.length <= LONGEST_RANGE; position = ID_SEPARATOR.lastIndex) {
    ID_OR_RANGE.lastIndex = position;
    const found = ID_OR_RANGE.exec(text);
    if (!found) break;
    const [whole, letter = "", first = "", last = first] = found;
    const count = Number(last) - Number(first);
    // "H4 - 12 tests" is an ID and a summary: with spaces, a range repeats its letter.
    const isRange = count > 0 && count < LONGEST_RANGE && !/\s\d+$/.test(whole);
    ids.push(letter + first);
    for (let step = 1; isRange && step <= count; step++) ids.push(letter + (Number(first) + step));
    length = position + (isRange ? whole.length : 1 + first.length);
    ID_SEPARATOR.lastIndex = length;
    if (!ID_SEPARATOR.test(text)) break;
  }
  return { ids, length };
}
