import { quote, StepwellError } from "../../base/error.ts";
import { continuesParagraph } from "../../markdown/wrapping.ts";
import { readDate } from "../format/dates.ts";
import { BACKLOG } from "../format/paths.ts";
import { readItemStatus } from "../format/vocabulary.ts";
import { boldLabel } from "../house_style.ts";
import {
  byTrackingKey,
  type FieldKey,
  fieldRow,
  ITEM_FIELDS,
  type Tracking,
  TRACKING_KEYS,
  type TrackingKey,
} from "../item/field_table.ts";
import { isIndented, splitIds } from "../item/fields.ts";
import { type Item, textsOf } from "../item/item.ts";
import { oneLine } from "./caller_text.ts";
import { confirmReadsBack } from "./file_revision.ts";
import type { Revision } from "./revision.ts";

/** Sets and clears tracking fields, each without touching the rest of the body. */
export function setTracking(revision: Revision, item: Item, tracking: Tracking): Item {
  const values = byTrackingKey((key) => writtenValue(key, tracking[key]));
  const oldStatus = item.value("status");
  if (tracking.status && oldStatus && !readItemStatus(oldStatus)) {
    revision.warnings.push(`The status of ${item.id} was ${quote(oldStatus)}; that text is gone.`);
  }
  // A claim's time belongs to the one who made it.
  const endsClaim = values.assignee !== undefined && values.assignee !== item.assignee;
  for (const key of TRACKING_KEYS) {
    const value = values[key];
    if (value === undefined) continue;
    if (fieldRow(key).type === "id") revision.items.noteLinks(item.id, splitIds(value));
    item = setField(revision, item, { key, value });
  }
  return endsClaim ? setField(revision, item, { key: "claimed", value: "" }) : item;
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
  // From the last, so that the indexes of the others stay valid.
  for (const field of [...others.reverse(), ...(first && value === "" ? [first] : [])]) {
    const texts = textsOf(item).toSpliced(field.index, field.count);
    while (texts.at(-1)!.trim() === "") texts.pop();
    item = revision.items.rewrite(item, texts);
  }
  if (value === "" || first?.value === value) return item;

  let texts = textsOf(item);
  if (first) texts.splice(first.index, first.count, `${first.opening.trimEnd()} ${value}`);
  else texts = withNewField(revision, item, fieldLine(revision, item, { key, value }));
  item = revision.items.rewrite(item, texts);
  confirmReadsBack(`the field ${labels.en}`, linesOf(item).at(-1)?.value, value);
  return item;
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

/** A new field goes below the last one, and below all that hangs from it. */
function withNewField(revision: Revision, item: Item, line: string): string[] {
  const { block } = item;
  const last = item.fields.at(-1);
  if (!last) return withBody(revision, textsOf(item), [line]);
  let end = last.index + 1;
  for (let index = end; index < block.length; index++) {
    const next = block[index]!;
    const isTight = index === end;
    // Within a fence that started under the bullet, any line belongs to it.
    const staysHidden = isTight && next.kind === "hidden" && block[index - 1]!.kind === "hidden";
    if (isIndented(next) || staysHidden || (isTight && continuesParagraph(next))) end = index + 1;
    else if (next.kind !== "blank") break;
  }
  return textsOf(item).toSpliced(end, 0, line);
}

/** A caller's value as the field's line will have it. */
function writtenValue(key: TrackingKey, given: Tracking[TrackingKey]): string | undefined {
  if (given === undefined) return undefined;
  const { type, empty, input: { noun } } = ITEM_FIELDS[key];
  if (given === empty) return "";
  const checked = (text: string) =>
    type === "id"
      ? checkedId(text)
      : type === "date"
      ? checkedDate(noun, text)
      : oneLine(noun, text);
  return typeof given === "string" ? checked(given) : listOf(noun, given.map(checked));
}

function checkedDate(noun: string, text: string): string {
  const reading = readDate(text);
  if (reading.date !== undefined) return reading.date;
  throw new StepwellError("INVALID_DATE", `invalid ${noun} ${quote(text)}: ${reading.problem}`, {
    hint: "Write it as YYYY-MM-DD.",
  });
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
  const odd = names.find((name) => /,|^`.*`$|^[—–-]$/.test(name));
  if (odd === undefined) return [...new Set(names)].join(", ");
  throw new StepwellError("INVALID_TEXT", `invalid ${what}: ${quote(odd)}`, {
    hint: "A name in a list holds no comma, and is more than a dash or a backticked word.",
  });
}
