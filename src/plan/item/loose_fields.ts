/** Finds the lines that someone meant as a tracking field, but that are not read as one. */
import { quote } from "../../base/error.ts";
import type { Range, Source } from "../../markdown/source.ts";
import { isDelimiterRow, splitTableLine } from "../../markdown/table.ts";
import { readDate } from "../format/dates.ts";
import { fold, readItemStatus } from "../format/vocabulary.ts";
import type { Backlog } from "./backlog.ts";
import { type FieldKey, fieldRow, TRACKING_KEYS, type TrackingKey } from "./field_table.ts";
import { entryText, fieldKeyOf, isIndented, isNoValue, splitIds, splitList } from "./fields.ts";
import type { Item } from "./item.ts";

interface LooseField {
  key: TrackingKey;
  line: number;
  text: string;
  /** The entries of its value, if that is a plain list of names. */
  names: string[];
  /** It stands below a heading or a rule, either of which ends an item. */
  isOutside?: boolean;
}

/** Other words for a field. They may also be prose, so they are warned of rather than read. */
const OTHER_LABELS: Partial<Record<TrackingKey, string[]>> = {
  assignee: ["Assignees", "Assigned", "Assigned to"],
  due: ["Due date", "Due by", "Deadline", "Fällig am"],
  tags: ["Tag", "Labels"],
  dependsOn: ["Depends", "Depends-on", "DependsOn", "Dependency", "Dependencies", "Blocked by"],
  check: ["Checks", "Check(s)", "Prüfungen", "Pruefung"],
};

const KEYS = new Map(
  TRACKING_KEYS.flatMap((key) =>
    [...Object.values(fieldRow(key).labels), ...OTHER_LABELS[key] ?? []]
      .map((label) => [fold(label), key] as const)
  ),
);
const LABEL = [...KEYS.keys()].join("|").replace(/[()]/g, "\\$&").replace(/[^ -~]/g, "\\S{1,2}");
/** Any indent or quote, a bullet, number or subheading mark, and a checkbox. */
const LEAD = String
  .raw`[ \t\xA0>]{0,12}(?:(?:[-*+\u2022]|\d{1,3}[.)]|#{3,6})[ \t\xA0]{0,8})?(?:\[.\] )?`;
/** Emphasis or code, which an editor may have escaped. */
const MARKS = "[*_`\\\\]{0,4}";
const EMOJI = String.raw`(?:[\u2190-\u2BFF\uD83C-\uDFFF\uFE0F]{1,4} ?)?`;
const KIND_OF_CHECK = String.raw`(?:(?<=check) (?:\([^()\r\n]{1,40}\)|steps?|commands?))?`;
/** A line whose first word is a label. Only these meet the next pattern, which is slow to compile. */
const CANDIDATE = new RegExp(
  String.raw`[\r\n][^a-z\r\n]{0,48}(?:[a-z]\] [^a-z\r\n]{0,16})?(?:${LABEL}).*`,
  "gi",
);
/** A backslash before the colon is how an import keeps such a line text. */
const LABELLED_LINE = new RegExp(
  `^${LEAD}${EMOJI}(${MARKS}) ?${EMOJI}(${LABEL})${KIND_OF_CHECK} ?` +
    `(?:${MARKS} ?(?<!\\\\)([:：=]) ?[*_\\\\]{0,4}|[*_]{2,3}(?: [-–—→]>? )?|(?![^\\r\\n]))(.*)`,
  "i",
);
/** A label that does not start its line: in bold, or after a mark that sets fields apart. */
const INNER_FIELD = new RegExp(
  String.raw`(?:\*\*(?<!^[-*+][ \t]+..)|<b>|<strong>|([.,;\xB7(|]) ?)(${LABEL})` +
    String.raw`(?:\*\*|</\w+>)?:(?:\*\*|</\w+>)?(.*?)(?=[\xB7;)|]| \*\*| \u2014 |$)`,
  "gi",
);
/** A quick test for a table or an `INNER_FIELD`, which rules out nearly every item. */
const INNER_SIGN = /\|.*|<b>|<strong>|\*\*(?<=.{5})\w|[.,;·(] ?(?:[Cc]heck|[Pp]r\S{1,2}fung)/g;
const INDENTED_NEXT = /\s*[\r\n][ \t]/y;
/** The fields that hold what somebody said. */
const REMARKS: (FieldKey | undefined)[] = [
  "note",
  "question",
  "answer",
  "done",
  "removed",
  "landing",
];
/** A value of more words than this is a sentence. */
const MOST_WORDS = 4;
/** Most gaps between items are shorter than a line with a label and a value. */
const SHORTEST_LINE = 6;

/** The positions of the items in or below which a line may be such a field. Most have none. */
export function labelledPositions({ items }: Backlog, { text }: Source): Set<number> {
  const positions = new Set<number>();
  for (const pattern of [CANDIDATE, INNER_SIGN]) {
    let position = -1;
    for (const { 0: line, index } of text.matchAll(pattern)) {
      while ((items[position + 1]?.start ?? Infinity) <= index) position++;
      INDENTED_NEXT.lastIndex = index + line.length;
      const isSound = pattern === CANDIDATE && index < (items[position]?.end ?? 0) &&
        fieldKeyOf(line.slice(1)) &&
        !/[:*_]$/.test(line.trimEnd()) && !INDENTED_NEXT.test(text);
      if (!isSound) positions.add(position);
    }
  }
  return positions;
}

/** Those in the item's own body. */
export function looseFields(item: Item): LooseField[] {
  const misshapen = labelledLines(item.source, item, (line) => fieldKeyOf(line) === undefined);
  for (const field of fieldsWithinLines(item)) {
    const isKnown = misshapen.some(({ line, key }) => line === field.line && key === field.key);
    if (!isKnown) misshapen.push(field);
  }
  const { check, dependsOn, tags } = item.work;
  const found = (check || dependsOn || tags) && /[:*_][ \t]*[\r\n]|[\r\n][ \t]/.test(item.written)
    ? [...misshapen, ...unreadEntries(item)]
    : misshapen;
  return found.filter(({ line }) => !isInSignedNote(item, line - item.line));
}

/** "Status: blocked" in a note is what somebody said, and was never meant as a field. */
function isInSignedNote({ block, notes }: Item, row: number): boolean {
  return isIndented(block[row]) &&
    notes.some(({ at, index, count }) => at && index < row && row < index + count);
}

/** Those between the end of the item at this position and the next item. */
export function strandedFields({ items }: Backlog, position: number): LooseField[] {
  const { source, end } = items[position]!;
  const gap = { start: end, end: items[position + 1]?.start ?? source.text.length };
  // Between items there is much prose, such as "Status: blocked" for a whole section.
  return labelledLines(source, gap).filter(({ key, text }) => key === "check" || fieldKeyOf(text))
    .map((field) => ({ ...field, isOutside: true }));
}

/** The lines that mean to give the item a check which it does not have. */
export function unreadChecks(item: Item, backlog: Backlog): LooseField[] {
  const checks = new Set(item.checks);
  const position = backlog.items.indexOf(backlog.byId.get(item.id)!);
  return [...looseFields(item), ...position < 0 ? [] : strandedFields(backlog, position)]
    .filter(({ key }) => key === "check")
    .filter(({ names }) => names.length === 0 || names.some((name) => !checks.has(name)));
}

/** Says what is wrong with the line, and how to write it. */
export function whyNotRead({ key, text, names, isOutside }: LooseField, id: string): string {
  const { en } = fieldRow(key).labels;
  const remedy = isOutside
    ? "a ## heading or a rule above it ends the item, so move it up"
    : `write it as \`- **${en}:** ${
      key === "check" && names.length === 0 ? "STEP" : "…"
    }\` on one line`;
  return `${quote(text.trim())} is not read as the field ${en} of ${id}: ${remedy}`;
}

function labelledLines(
  source: Source,
  { start, end }: Range,
  isWanted: (line: string) => boolean = () => true,
): LooseField[] {
  if (end - start < SHORTEST_LINE) return [];
  const written = source.text.slice(start, end);
  const fields: LooseField[] = [];
  for (const { 0: whole, index } of written.matchAll(CANDIDATE)) {
    const [text, offset] = [whole.slice(1), start + index + 1];
    const found = isWanted(text) ? LABELLED_LINE.exec(text) : null;
    const [, emphasis, label = "", colon, rest = ""] = found ?? [];
    const key = KEYS.get(fold(label));
    if (!key) continue;
    const value = rest.trim() || entryText(nextLine(written, index + whole.length));
    const names = namesIn(value);
    // Without a colon, "**Check** the logs" is a sentence.
    const isLabel = colon || (names.length > 0 && (emphasis || text.startsWith("#")));
    const isMeant = isPlausible(key, value) || (key === "check" && emphasis && rest.trim());
    if (!isLabel || !isMeant || source.isHidden(offset)) continue;
    fields.push({ key, line: source.lineNumberAt(offset), text, names });
  }
  return fields;
}

function fieldsWithinLines({ block, written, line: first }: Item): LooseField[] {
  if (written.search(INNER_SIGN) < 0) return [];
  return block.flatMap(({ kind, text }, row) => {
    if (kind === "hidden" || REMARKS.includes(fieldKeyOf(text))) return [];
    const inner = [...text.matchAll(INNER_FIELD)]
      .filter(({ index }) => text.slice(0, index).split("`").length % 2 === 1)
      // "(status: done)" is an aside, but a check is too much to miss.
      .filter(([, mark = "|", label, value]) =>
        mark === "|" || (keyOfLabel(label) === "check" && namesIn(value!).length > 0)
      )
      .map(([, , label, value]) => [label, value]);
    const rows = block.slice(row, row + 4).map((line) => line.text);
    return [...inner, ...labelledCells(rows)].flatMap(([label, written = ""]) => {
      const [key, value] = [keyOfLabel(label), written.trim()];
      if (!key || !isPlausible(key, value)) return [];
      return { key, line: first + row, text, names: namesIn(value) };
    });
  });
}

/** Each cell of the first line with its value: the next cell, or in a header the cell below. */
function labelledCells(lines: readonly string[]): (string | undefined)[][] {
  const [cells = [], , below, more] = lines.map((line) => splitTableLine(line)?.cells);
  const isHeader = below && isDelimiterRow(lines[1]!) && !keyOfLabel(below[0]);
  if (!isHeader) return cells.map((cell, column) => [cell, cells[column + 1]]);
  // A longer column of statuses or dates is about something other than the item.
  return cells.map((cell, column) => [cell, below[column]])
    .filter(([cell]) => !more || keyOfLabel(cell) === "check");
}

function keyOfLabel(written = ""): TrackingKey | undefined {
  return KEYS.get(fold(entryText(written).replace(/[*_`:]/g, "").trim()));
}

/** The line below a list's field, where it looks like one more entry. */
function unreadEntries(item: Item): LooseField[] {
  const { checks, dependsOn, tags } = item;
  const read = { check: new Set(checks), dependsOn: new Set(dependsOn), tags: new Set(tags) };
  return item.fields.flatMap(({ key, value, index, count }) => {
    if (key !== "check" && key !== "dependsOn" && key !== "tags") return [];
    let at = index + count;
    while (item.block[at]?.kind === "blank") at++;
    const next = item.block[at];
    if (!next || (value !== "" && !isIndented(next))) return [];
    const entry = entryText(next.text);
    const names = namesIn(entry);
    const isCommand = key === "check" && value === "" && names.length === 0 &&
      isPlausible(key, entry) && !/^\s*(?:\S+ \[.\]|#|<!--)/.test(next.text);
    const isNew = names.some((name) => !read[key].has(name)) && isPlausible(key, entry);
    return isCommand || isNew ? { key, line: item.line + at, text: next.text, names } : [];
  });
}

function isPlausible(key: TrackingKey, value: string): boolean {
  if (isNoValue(value)) return false;
  const { type } = fieldRow(key);
  if (type === "status") return readItemStatus(value) !== undefined;
  if (type === "date") return readDate(value).date !== undefined;
  if (type === "id") return value.startsWith(splitIds(value)[0] ?? "\n");
  const isShort = splitList(value).every((entry) => entry.split(/\s+/).length <= MOST_WORDS);
  return (isShort && !/\?$|\*\*|__/.test(value)) || (key === "check" && value.startsWith("`"));
}

function namesIn(value: string): string[] {
  const entries = splitList(value);
  const name = /^[\p{L}\p{N}_@#][\p{L}\p{N}\p{M}_./-]*$/u;
  return entries.every((entry) => name.test(entry)) ? entries : [];
}

function nextLine(text: string, offset: number): string {
  return /^\s*(.*)/.exec(text.slice(offset, offset + 400))![1]!;
}
