/** Fits a source's values into an item's fields, and keeps as text what does not fit. */
import { quote } from "../../base/error.ts";
import { LIMITS } from "../../base/limits.ts";
import { scanFragment } from "../../markdown/lines.ts";
import type { NewNote } from "../../plan/edit/notes.ts";
import { readDate } from "../../plan/format/dates.ts";
import type { Tracking } from "../../plan/item/field_table.ts";
import { readFields } from "../../plan/item/fields.ts";
import type { Warn } from "../model/notes.ts";
import {
  commentText,
  type Fact,
  isClosed,
  linesOf,
  paragraphs,
  section,
  singleLine,
  type SourceItem,
} from "../model/source.ts";

const SHORTENED_TITLE = 120;
const LONGEST_NOTE = 200;
const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::[\d.]+)? ?(Z|[+-]\d\d:?\d\d)?)?$/;

interface Fitted {
  title: string;
  tracking: Tracking;
  /** For the Done Index. */
  note?: string;
  /** When it was closed, if the source says. */
  finished?: string;
  comments: NewNote[];
  text: string;
  facts: Fact[];
}

export function fit(item: SourceItem, warn: Warn): Fitted {
  const { outcome } = item;
  let { state } = item;
  const facts: Fact[] = item.created ? [["Created", item.created]] : [];

  const title = titleOf(item);
  if (item.title.trim() === "") warn("converted", "has no title, so its ID stands for one");
  else if (title !== item.title.trim()) {
    facts.push(["Full title", item.title]);
    warn(
      "keptAsText",
      "has a title that does not fit on its line; the whole of it is kept as text",
    );
  }
  const dayOf = (label: string, written: string | undefined) => {
    if (!written) return undefined;
    const reading = readDate(written);
    // The field holds a day, but no time and no remark.
    if (!reading.date || /[:(]|.{19}/.test(written)) facts.push([`Original ${label}`, written]);
    if (reading.date !== undefined) return reading.date;
    return void warn(
      "guessed",
      `has the ${label} ${quote(written)}, but ${reading.problem}; kept as text`,
    );
  };
  const [due, defer] = [dayOf("due date", item.due), dayOf("deferral date", item.defer)];
  if (item.defer && !defer && state === "todo") state = "blocked";
  const finished = momentOf(item.finished);
  if (item.finished && !(finished && isClosed(state))) facts.push(["Closed", item.finished]);
  const comments = item.comments?.filter(({ text }) => text?.trim()) ?? [];
  // A note has a date, so a comment without one stays in the text.
  const undated = comments.filter(({ time }) => !momentOf(time));
  for (const tag of item.tags.filter((tag) => tagName(tag) !== tag.trim())) {
    facts.push(["Original tag", tag]);
    warn(
      "keptAsText",
      `has the tag ${quote(tag)}, which a list of tags cannot hold as it is; kept as text`,
    );
  }
  const isNote = isClosed(state) && outcome === singleLine(outcome ?? "") &&
    outcome.length <= LONGEST_NOTE;
  if (outcome && !isNote) facts.push(["Outcome", outcome]);
  return {
    title,
    tracking: {
      status: isClosed(state) ? undefined : state,
      assignee: item.assignee && singleLine(item.assignee),
      due,
      defer,
      tags: item.tags.map(tagName),
    },
    note: isNote ? outcome : undefined,
    finished: isClosed(state) ? finished : undefined,
    comments: comments.flatMap(({ author, time, text }) => {
      const at = momentOf(time);
      return at
        ? { author: author && singleLine(author), at, text: linesOf(text!).join("\n") }
        : [];
    }),
    text: paragraphs([item.text, section("Comments", paragraphs(undated.map(commentText)))]),
    facts: item.facts.concat(facts),
  };
}

/** A time in the form that a signature takes. One without a zone is in UTC, as the tools write it. */
function momentOf(time: string | undefined): string | undefined {
  const [, day, clock, zone = "Z"] = MOMENT.exec(time?.trim() ?? "") ?? [];
  if (!day || !readDate(day).date || day.startsWith("0001")) return undefined;
  const moment = clock ? `${day}T${clock}${zone}` : day;
  return Number.isNaN(Date.parse(moment)) ? undefined : moment;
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

/** The source's own text and then the facts, none of which is read as a field of stepwell's. */
export function bodyOf(text: string, facts: readonly Fact[]): string {
  const isShort = ([, value]: Fact) => !/[\r\n\u2028\u2029]/.test(value.trim());
  const bullets = facts.filter(isShort)
    .map(([label, value]) => `- **${singleLine(label)}:** ${value.trim()}`);
  const sections = facts.filter((fact) => !isShort(fact))
    .map(([label, value]) => section(singleLine(label), value));
  // The facts are no part of the text's last section.
  const list = /^#+ /m.test(text)
    ? section("Imported details", bullets.join("\n"))
    : bullets.join("\n");
  const lines = linesOf(paragraphs([text, list, ...sections]));
  // With a backslash before its colon, a label renders the same but starts no field. A bullet that
  // is slightly indented needs one too, since a formatter may move it to the first column.
  const flush = lines.map((line) => line.replace(/^ {1,3}(?=[-*+][ \t])/, ""));
  for (const { key, index } of readFields(scanFragment(["", ...flush], ""))) {
    if (key !== undefined) lines[index - 1] = lines[index - 1]!.replace(":", "\\:");
  }
  return lines.join("\n");
}
