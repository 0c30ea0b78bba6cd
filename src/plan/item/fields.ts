import type { Line } from "../../markdown/lines.ts";
import { continuesParagraph, unwrap } from "../../markdown/wrapping.ts";
import { readDate } from "../format/dates.ts";
import { fold, readItemStatus } from "../format/vocabulary.ts";
import {
  FIELD_KEYS,
  type FieldKey,
  fieldRow,
  isTrackingKey,
  isWorkKey,
  type WorkKey,
} from "./field_table.ts";

/** A bullet such as `- **Location:** src/loans.ts` in an item's body. */
export interface Field {
  label: string;
  /** Set if stepwell knows the label. */
  key: FieldKey | undefined;
  /** The bullet and the label as written, up to the value. */
  opening: string;
  value: string;
  /** Its first line within the item's block, and how many lines its value takes. */
  index: number;
  count: number;
}

export type WorkValues = Partial<Record<WorkKey, string[]>>;

const opening = (label: string) => `[-*+][ \\t]+(\\*\\*|__)(${label})(?::\\1|\\1 ?:)[ \\t]*`;
const ANY_LABEL = "[^*\\r\\n]{1,120}?";
const OPENING = new RegExp(`^${opening(ANY_LABEL)}`);
const OPENINGS = new RegExp(OPENING, "gm");
const FIELD_BULLET = new RegExp(`[\\r\\n]${opening(ANY_LABEL)}`);

/** Loosely, so as to allow for every spelling of an accent or a space; `keyOf` decides. */
const WORK_LABELS = FIELD_KEYS.filter(isWorkKey).flatMap(labelsOf).join("|").replace(
  /[^!-~]/g,
  "[^*\\r\\n]{1,2}",
);
const WORK_FIELD = new RegExp(
  `[\\r\\n]${opening(` *(?:${WORK_LABELS}) *`)}([^\\r\\n]*)(?=(\\r?\\n?[ \\t])?)`,
  "gi",
);
/** The one object for all items without such a field, so that those are told at a glance. */
export const NO_VALUES: WorkValues = Object.freeze({});

const keys = new Map<string, FieldKey | undefined>(
  FIELD_KEYS.flatMap((key) => labelsOf(key).map((label) => [fold(label), key] as const)),
);

export function readFields(block: readonly Line[]): Field[] {
  const fields: Field[] = [];
  for (let index = 1; index < block.length; index++) {
    const line = block[index]!;
    const opened = line.kind === "text" ? OPENING.exec(line.text) : null;
    if (!opened) continue;
    const label = opened[2]!;
    const key = keyOf(label);
    const { text, count } = isIndented(block[index + 1])
      ? unwrap(block, index)
      : { text: line.text, count: 1 };
    const value = text.slice(opened[0].length).trim();
    const field = { label, key, opening: opened[0], value, index, count };
    const isBelow = value === "" && key && isTrackingKey(key);
    fields.push(isBelow ? { ...field, ...valueBelow(block, index, key) } : field);
  }
  return fields;
}

/** The key of the field that a line opens, if stepwell knows it. */
export function fieldKeyOf(line: string): FieldKey | undefined {
  const label = OPENING.exec(line)?.[2];
  return label === undefined ? undefined : keyOf(label);
}

/** What a search looks in: the text without the bullets and labels of its fields. */
export function withoutLabels(text: string): string {
  return text.replace(OPENINGS, "");
}

/** A line without its indent, its bullet or number, and its checkbox. */
export function entryText(line: string): string {
  return line.trim().replace(/^(?:[-*+]|\d{1,9}[.)])(?:[ \t]+(?:\[.\] )?|$)/, "");
}

/** The value of a label that stands alone: the next line, or the entries of a sub-list. */
function valueBelow(
  block: readonly Line[],
  index: number,
  key: FieldKey,
): Pick<Field, "value" | "count"> {
  const isOne = fieldRow(key).holds === "one";
  const entries: string[] = [];
  let end = index + 1;
  let indent: number | undefined;
  for (let at = end; at < block.length && !(isOne && entries.length > 0); at++) {
    const line = block[at]!;
    if (line.kind === "blank") continue;
    // Without an indent, only a word or a list of words on the very next line is the value.
    const isBare = at === index + 1 && /^[^\s,*]+(?:, ?[^\s,]+)*$/.test(line.text.trimEnd());
    const belongs = isIndented(line) || (isBare && continuesParagraph(line));
    if (line.kind !== "text" || !belongs || OPENING.test(line.text.trimStart())) break;
    // What hangs from an entry is a remark on it.
    const depth = line.text.search(/\S/);
    if (depth <= (indent ??= depth)) entries.push(entryText(line.text).replace(/,$/, ""));
    end = at + 1;
  }
  return { value: entries.filter(Boolean).join(", "), count: end - index };
}

export function hasFieldBullet(itemText: string): boolean {
  return FIELD_BULLET.test(itemText);
}

export function workValuesOf(fields: readonly Field[]): WorkValues {
  const values: WorkValues = {};
  for (const { key, value } of fields) if (key && isWorkKey(key)) (values[key] ??= []).push(value);
  return values;
}

/**
 * `workValuesOf` an item that hides no text, without visiting its other lines. Gives `undefined`
 * if a value may be wrapped, or stand below its label.
 */
export function skimWorkFields(itemText: string): WorkValues | undefined {
  let values: WorkValues | undefined;
  WORK_FIELD.lastIndex = 0;
  for (let found; (found = WORK_FIELD.exec(itemText));) {
    if (found[4] !== undefined || found[3]!.trim() === "") return undefined;
    const key = keyOf(found[2]!) as WorkKey | undefined;
    if (key) ((values ??= {})[key] ??= []).push(found[3]!.trim());
  }
  return values ?? NO_VALUES;
}

/** The index after the bullet at `start`, and after all that hangs from it. */
export function endOfBullet(block: readonly Line[], start: number): number {
  let end = start + 1;
  for (let index = end; index < block.length; index++) {
    const next = block[index]!;
    const isTight = index === end;
    // Within a fence that started under the bullet, any line belongs to it.
    const staysHidden = isTight && next.kind === "hidden" && block[index - 1]!.kind === "hidden";
    if (isIndented(next) || staysHidden || (isTight && continuesParagraph(next))) end = index + 1;
    else if (next.kind !== "blank") break;
  }
  return end;
}

export function isIndented(line: Line | undefined): boolean {
  return line !== undefined && line.kind !== "blank" &&
    (line.text[0] === " " || line.text[0] === "\t");
}

/** What the lines of one field say: a list, or else one value if the first has one that is clear. */
export function readValue(
  key: FieldKey,
  written: readonly string[],
): string | readonly string[] | undefined {
  const { type, holds } = fieldRow(key);
  if (holds === "repeats") return written.filter(Boolean);
  if (holds === "list") {
    const entries = (type === "id" ? splitIds : splitList)(written.join(","));
    return entries.length > 1 ? [...new Set(entries)] : entries;
  }
  const [first = ""] = written;
  if (isNoValue(first)) return undefined;
  if (type === "date") return readDate(first).date;
  return type === "id" ? splitIds(first)[0] : type === "status" ? readItemStatus(first) : first;
}

/** Whether it is blank, or the dash that people type for "none". */
export function isNoValue(written: string): boolean {
  return /^[—–-]?$/.test(written);
}

/** The entries of a list such as `api, needs design`. */
export function splitList(value: string): string[] {
  return value.split(",").map((entry) => entry.trim().replace(/^`([^`]+)`$/, "$1"))
    .filter((entry) => !isNoValue(entry));
}

/** Whether the name would read back from a list as it is. */
export function isListEntry(name: string): boolean {
  return splitList(name)[0] === name;
}

/** The IDs in a value such as `H3, M1 (the API half)`. Bracketed remarks are passed over. */
export function splitIds(value: string): string[] {
  const outside = value.includes("(") ? value.replace(/\([^()]*\)/g, " ") : value;
  return outside.match(/(?<![\w-])[A-Za-z]{1,3}\d+(?:-[A-Za-z](?![\w-]))?(?!\w)/g) ?? [];
}

/** The paths that a Location names: backticked texts first, then bare words. */
export function pathsIn(location: string): string[] {
  const parts = location.split("`");
  const quoted = parts.filter((_, index) => index % 2 === 1);
  const bare = parts.filter((_, index) => index % 2 === 0).join(" ").split(/[\s,;()]+/);
  const paths = [...quoted, ...bare]
    .filter((word) => word.length <= 1000)
    .map((word) => word.trim().replace(/[.:]$/, "").replace(/:\d[\d,:–-]*$/, ""))
    .filter((word) => /[A-Za-z]/.test(word) && /[/\\]|\w\.[A-Za-z]\w*$|^\.\w+$/.test(word))
    .filter((word) => !/[*?{}]|^\w\.\w$|^\d{4}-\d\d-\d\d/.test(word));
  return [...new Set(paths)];
}

function labelsOf(key: FieldKey): string[] {
  return Object.values(fieldRow(key).labels);
}

function keyOf(label: string): FieldKey | undefined {
  if (keys.has(label)) return keys.get(label);
  const folded = fold(label);
  // "Location (old)" still says where; "Status (March)" is a note, not today's status.
  const remarked = keys.get(folded.replace(/ \([^()]*\)$/, ""));
  const key = keys.get(folded) ?? (remarked === "location" ? remarked : undefined);
  if (keys.size < 1000) keys.set(label, key);
  return key;
}
