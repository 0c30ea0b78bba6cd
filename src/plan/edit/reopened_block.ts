/** What an archived item was, and where, before it was closed. */
import { quote } from "../../base/error.ts";
import { either, WORDS } from "../format/vocabulary.ts";
import type { IndexEntry } from "../item/done_index.ts";
import type { Field } from "../item/fields.ts";
import { withMark } from "../item/heading.ts";
import { type Item, type Section, textsOf } from "../item/item.ts";
import { addNote } from "./notes.ts";
import type { Revision } from "./revision.ts";
import { matchSection } from "./section_match.ts";

const DONE_SUFFIX = new RegExp(`\\s*([*_])\\(${either(WORDS.done)}\\s[^()]*\\)\\1`, "i");
const ENDS_IN_OUTCOME = new RegExp(
  `\\s[—–-]{1,2}\\s+(?:${either(WORDS.done)}|${either(WORDS.removed)})$`,
  "i",
);

export function sectionFor(revision: Revision, item: Item): Section {
  const { id, priority } = item;
  const label = item.value("archivedFrom");
  const { sections } = revision.plan.backlog;
  const own = label &&
    (sections.find((section) => section.label === label) ?? matchSection(sections, label));
  if (own) return own;
  const section = revision.items.ensureSection(priority === "unknown" ? "🟡" : priority);
  if (label || priority === "unknown") {
    const why = label
      ? `The section ${quote(label)} is gone, so ${id}`
      : `${id} has no priority, so it`;
    revision.warnings.push(`${why} goes to ${section.title}.`);
  }
  return section;
}

/** Keeps what was said when an item was closed as a note, if it is known when that was. */
export function keepClosingNotes(
  revision: Revision,
  item: Item,
  { archived, entry }: { archived: Item; entry: IndexEntry | undefined },
): Item {
  const { finished } = archived;
  const notes = closingNotes(archived, entry);
  // Where two branches closed it, only one of the two names is on record.
  const author = notes.length === 1 ? finished?.by : undefined;
  for (const { label, value } of notes) {
    const text = `${label}: ${value}`;
    if (finished) item = addNote(revision, item, { text, at: finished.at, author });
    else revision.warnings.push(`${item.id} loses its note "${text}".`);
  }
  return item;
}

/** The block without what closing it added. */
export function openTexts(item: Item, entry: IndexEntry | undefined): string[] {
  const { fields } = item;
  const notes = closingNotes(item, entry);
  const signed = fields.findLast(({ key }) => key === "finished");
  const texts = textsOf(item);
  for (const field of fields.toReversed()) {
    const isClosing = field.key === "archivedFrom" || (field === signed && item.finished);
    if (notes.includes(field) || isClosing) texts.splice(field.index, field.count);
  }
  while (texts.at(-1)!.trim() === "") texts.pop();
  return texts.with(0, openHeading(item));
}

/** Its heading without the tick, and without the date of that. */
export function openHeading({ block, heading: { tail } }: Item): string {
  const { text } = block[0]!;
  return withMark(text.slice(0, text.length - tail.length), " ") + tail.replace(DONE_SUFFIX, "");
}

/**
 * A closing note is the block's last line, and the index has it too. Where two branches closed the
 * item there are two. Any other line that starts with `Done:` is its author's text.
 */
function closingNotes({ fields, block, open }: Item, entry: IndexEntry | undefined): Field[] {
  const listed = entry?.raw.trimEnd() ?? "";
  const isNote = (field: Field | undefined, end: number) =>
    field?.key === (open ? "removed" : "done") && field.index + field.count === end;
  const [last, before] = [fields.at(-1), fields.at(-2)];
  if (!isNote(last, block.length) || ENDS_IN_OUTCOME.test(listed)) return [];
  const isPair = isNote(before, last!.index) &&
    listed.endsWith(`(${before!.value}; ${last!.value})`);
  return isPair ? [before!, last!] : [last!];
}
