import { quote, StepwellError } from "../../base/error.ts";
import { BULLET } from "../../markdown/wrapping.ts";
import { checkedDate } from "../format/dates.ts";
import { BACKLOG } from "../format/paths.ts";
import { readItemStatus } from "../format/vocabulary.ts";
import { boldLabel } from "../house_style.ts";
import type { Place } from "../item/body_parts.ts";
import {
  byTrackingKey,
  CLAIM_KEYS,
  emptyValue,
  type FieldKey,
  fieldRow,
  isNoteKey,
  ITEM_FIELDS,
  type Tracking,
  TRACKING_KEYS,
  type TrackingKey,
} from "../item/field_table.ts";
import { endOfBullet, isListEntry, splitIds } from "../item/fields.ts";
import { type Item, openQuestion, textsOf } from "../item/item.ts";
import { stepsOfItems } from "../progress/item_steps.ts";
import { oneLine } from "./caller_text.ts";
import { confirmReadsBack } from "./file_revision.ts";
import type { Revision } from "./revision.ts";

/** Sets and clears tracking fields, each without touching the rest of the body. */
export function setTracking(revision: Revision, item: Item, tracking: Tracking): Item {
  const values = byTrackingKey((key) => writtenValue(key, tracking[key], revision.now));
  // Left unsaid, the status of such an item would be `review`.
  if (
    tracking.status === "todo" && stepsOfItems(revision.plan.progress).get(item.id)?.areFinished
  ) {
    values.status = "todo";
  }
  const oldStatus = item.value("status");
  if (tracking.status && oldStatus && !readItemStatus(oldStatus)) {
    revision.warnings.push(`The status of ${item.id} was ${quote(oldStatus)}; that text is gone.`);
  }
  // A question that was passed over must not come up again with the item's next block.
  const note = tracking.status && tracking.status !== "blocked" && openQuestion(item);
  if (note) item = relabelNote(revision, item, { note, key: "note" });
  // A claim's time belongs to the one who made it.
  const endsClaim = values.assignee !== undefined && values.assignee !== item.assignee;
  for (const key of TRACKING_KEYS) {
    const value = values[key];
    if (value === undefined) continue;
    if (fieldRow(key).type === "id") revision.items.noteLinks(item.id, splitIds(value));
    item = setField(revision, item, { key, value });
  }
  // Work that is taken up again waits for nothing.
  if (tracking.status && tracking.status !== "review") {
    item = setField(revision, item, { key: "landing", value: "" });
  }
  for (const key of endsClaim ? CLAIM_KEYS : []) {
    item = setField(revision, item, { key, value: "" });
  }
  return item;
}

/**
 * Sets a field to a checked, one-line value, or adds a line to one that repeats. An empty value
 * removes the field.
 */
export function setField(
  revision: Revision,
  item: Item,
  { key, value }: { key: FieldKey; value: string },
): Item {
  const { holds, labels } = fieldRow(key);
  const linesOf = ({ fields }: Item) => fields.filter((field) => field.key === key);
  const [first, ...others] = holds === "repeats" && value !== "" ? [] : linesOf(item);
  item = withoutLines(revision, item, first && value === "" ? [first, ...others] : others);
  if (value === "" || first?.value === value) return item;

  let texts = textsOf(item);
  if (first) texts.splice(first.index, first.count, `${first.opening.trimEnd()} ${value}`);
  else texts = withNewField(revision, item, fieldLine(revision, item, { key, value }));
  item = revision.items.rewrite(item, texts);
  confirmReadsBack(`the field ${labels.en}`, linesOf(item).at(-1)?.value, value);
  return item;
}

/** Gives a note another label, and keeps all that it says. */
export function relabelNote(
  revision: Revision,
  item: Item,
  { note: { index }, key }: { note: Place; key: "note" | "question" },
): Item {
  const { label } = item.fields.find((field) => field.index === index)!;
  const texts = textsOf(item);
  const line = texts[index]!.replace(label, fieldRow(key).labels[revision.locale(BACKLOG)]);
  return revision.items.rewrite(item, texts.with(index, line));
}

/** A field's bullet, in the style of the item's other fields or else of the file. */
export function fieldLine(
  revision: Revision,
  item: Item | undefined,
  { key, value }: { key: FieldKey; value: string },
): string {
  const model = item?.fields.at(-1)?.opening;
  const style = model
    ? { ...revision.items.style, bullet: model[0]!, colonOutside: model.trimEnd().endsWith(":") }
    : revision.items.style;
  const label = fieldRow(key).labels[revision.locale(BACKLOG)];
  return `${style.bullet} ${boldLabel(label, style)} ${value}`;
}

/** The item's lines with `body` added at the end. */
export function withBody(revision: Revision, texts: string[], body: readonly string[]): string[] {
  const needsSpace = texts.length === 1 && body.length > 0 && revision.items.style.spaced;
  return texts.concat(needsSpace ? [""] : [], body);
}

/** The same for bullets, which join a list and stand apart from anything else. */
export function withBullets(
  revision: Revision,
  texts: string[],
  bullets: readonly string[],
): string[] {
  const joins = texts.length === 1 || bullets.length === 0 || endsInTightBullet(texts);
  return withBody(revision, texts, joins ? bullets : ["", ...bullets]);
}

/** The same for fields, which a file without blank lines puts right below its prose. */
export function withFields(
  revision: Revision,
  texts: string[],
  fields: readonly string[],
): string[] {
  return (revision.items.style.spaced ? withBullets : withBody)(revision, texts, fields);
}

/** Prettier sets a blank line after a bullet that has one within. */
function endsInTightBullet(texts: readonly string[]): boolean {
  return BULLET.test(texts.findLast((text) => !/^\s+\S/.test(text))!);
}

/** A new field goes below the last one and all that hangs from it, but above the notes. */
function withNewField(revision: Revision, item: Item, line: string): string[] {
  const last = item.fields.findLast(({ key }) => !isNoteKey(key));
  const index = last ? endOfBullet(item.block, last.index) : item.fields[0]?.index;
  return index === undefined
    ? withFields(revision, textsOf(item), [line])
    : textsOf(item).toSpliced(index, 0, line);
}

/** The item without these lines. */
function withoutLines(revision: Revision, item: Item, places: readonly Place[]): Item {
  if (places.length === 0) return item;
  const gone = new Set(
    places.flatMap(({ index, count }) => Array.from({ length: count }, (_, line) => index + line)),
  );
  const texts: string[] = [];
  for (const [index, text] of textsOf(item).entries()) {
    const doublesGap = text === "" && gone.has(index - 1) && texts.at(-1) === "";
    if (!gone.has(index) && !doublesGap) texts.push(text);
  }
  while (texts.at(-1)!.trim() === "") texts.pop();
  return revision.items.rewrite(item, texts);
}

/** A caller's value as the field's line will have it. */
function writtenValue(
  key: TrackingKey,
  given: Tracking[TrackingKey],
  now: Date,
): string | undefined {
  if (given === undefined) return undefined;
  const { type, input: { noun } } = ITEM_FIELDS[key];
  if (given === emptyValue(key)) return "";
  const checked = (text: string) =>
    type === "id"
      ? checkedId(text)
      : type === "date"
      ? checkedDate(text, now, noun)
      : oneLine(noun, text);
  return typeof given === "string" ? checked(given) : listOf(noun, given.map(checked));
}

function checkedId(text: string): string {
  const id = text.trim();
  if (id === "" || splitIds(id)[0] === id) return id;
  throw new StepwellError("UNKNOWN_ITEM", `unknown item id: ${quote(id)}`, {
    hint: "Name an item by its ID, such as H2.",
  });
}

function listOf(what: string, entries: readonly string[]): string {
  const names = entries.filter(Boolean);
  const odd = names.find((name) => !isListEntry(name));
  if (odd === undefined) return [...new Set(names)].join(", ");
  throw new StepwellError("INVALID_TEXT", `invalid ${what}: ${quote(odd)}`, {
    hint: "A name in a list holds no comma, and is more than a dash or a backticked word.",
  });
}
