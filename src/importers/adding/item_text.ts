/** Fits a source's values into an item's fields, and keeps as text what does not fit. */
import { quote } from "../../base/error.ts";
import { LIMITS } from "../../base/limits.ts";
import { scanFragment } from "../../markdown/lines.ts";
import { readDate } from "../../plan/format/dates.ts";
import type { Tracking } from "../../plan/item/field_table.ts";
import { readFields } from "../../plan/item/fields.ts";
import {
  type Fact,
  isClosed,
  linesOf,
  paragraphs,
  section,
  singleLine,
  type SourceItem,
} from "../source.ts";

const SHORTENED_TITLE = 120;
const LONGEST_NOTE = 200;

export interface Fitted {
  title: string;
  tracking: Tracking;
  /** For the Done Index. */
  note?: string;
  facts: Fact[];
}

export function fit(item: SourceItem, warn: (message: string) => void): Fitted {
  const { state, outcome } = item;
  const facts: Fact[] = item.created ? [["Created", item.created]] : [];

  const title = titleOf(item);
  if (item.title.trim() === "") warn("has no title, so its ID stands for one");
  else if (title !== item.title.trim()) {
    facts.push(["Full title", item.title]);
    warn("has a title that does not fit on its line; the whole of it is kept as text");
  }
  const due = item.due === undefined ? undefined : readDate(item.due);
  // The field holds a day, but no time and no remark.
  if (item.due && (!due?.date || /[:(]|.{19}/.test(item.due))) {
    facts.push(["Original due date", item.due]);
  }
  if (due && due.date === undefined) {
    warn(`is due ${quote(item.due)}, but ${due.problem}; kept as text`);
  }
  for (const tag of item.tags.filter((tag) => tagName(tag) !== tag.trim())) {
    facts.push(["Original tag", tag]);
    warn(`has the tag ${quote(tag)}, which a list of tags cannot hold as it is; kept as text`);
  }
  const isNote = isClosed(state) && outcome === singleLine(outcome ?? "") &&
    outcome.length <= LONGEST_NOTE;
  if (outcome && !isNote) facts.push(["Outcome", outcome]);
  return {
    title,
    tracking: {
      status: isClosed(state) ? undefined : state,
      assignee: item.assignee && singleLine(item.assignee),
      due: due?.date,
      tags: item.tags.map(tagName),
    },
    note: isNote ? outcome : undefined,
    facts: facts.concat(item.facts),
  };
}

export function titleOf({ id, title }: SourceItem): string {
  const line = singleLine(title) || singleLine(id);
  if (line.length <= LIMITS.titleCharacters) return line;
  return `${[...line.slice(0, 2 * SHORTENED_TITLE)].slice(0, SHORTENED_TITLE).join("")}…`;
}

/** A name that can stand in a list of tags; empty if nothing is left of it. */
export function tagName(name: string): string {
  return singleLine(name.replace(/, ?/g, " ").replaceAll("`", "")).replace(/^[—–-]$/, "");
}

/** The facts and the source's own text, none of which is read as a field of stepwell's. */
export function bodyOf(text: string, facts: readonly Fact[]): string {
  const isShort = ([, value]: Fact) => !/[\r\n\u2028\u2029]/.test(value.trim());
  const bullets = facts.filter(isShort)
    .map(([label, value]) => `- **${singleLine(label)}:** ${value.trim()}`);
  const sections = facts.filter((fact) => !isShort(fact))
    .map(([label, value]) => section(singleLine(label), value));
  const lines = linesOf(paragraphs([bullets.join("\n"), text, ...sections]));
  // With a backslash before its colon, a label renders the same but starts no field. A bullet that
  // is slightly indented needs one too, since a formatter may move it to the first column.
  const flush = lines.map((line) => line.replace(/^ {1,3}(?=[-*+][ \t])/, ""));
  for (const { key, index } of readFields(scanFragment(["", ...flush], ""))) {
    if (key !== undefined) lines[index - 1] = lines[index - 1]!.replace(":", "\\:");
  }
  return lines.join("\n");
}
