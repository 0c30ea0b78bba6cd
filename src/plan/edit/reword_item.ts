/** Gives an item new text, and keeps what that text says nothing about. */
import { quote } from "../../base/error.ts";
import { scanFragment } from "../../markdown/lines.ts";
import { BULLET } from "../../markdown/wrapping.ts";
import type { Place } from "../item/body_parts.ts";
import { fieldRow, isTrackingKey, isWorkKey, type Tracking } from "../item/field_table.ts";
import { endOfBullet } from "../item/fields.ts";
import { Item, textsOf } from "../item/item.ts";
import { bodyLines } from "./caller_text.ts";
import { withBody, withFields } from "./item_fields.ts";
import type { Revision } from "./revision.ts";

export interface Rewording {
  text: string;
  /** Set by a caller who has seen the whole body, and means all that the text leaves out. */
  isWholeBody?: boolean;
}

const LOSSES_SHOWN = 5;

/**
 * Text that names a tracking field is a whole body. Any other is a description: the fields stay,
 * and so do the criteria and the notes unless it brings its own.
 */
export function rewordItem(revision: Revision, item: Item, { text, isWholeBody }: Rewording): Item {
  const body = bodyLines(text);
  const old = textsOf(item);
  const texts = old.length > 1 && body.length > 0
    ? old.slice(0, item.bodyStart).concat(body)
    : withBody(revision, [old[0]!], body);
  const given = Item.of(scanFragment(texts, "\n"), item.section);
  const isWhole = isWholeBody || given.fields.some(({ key }) => key && isTrackingKey(key));
  const whole = (isWhole ? [] : keptPlaces(item, given)).reduce(
    (above, { index, count }) =>
      withFields(revision, above, outdented(old.slice(index, index + count))),
    texts,
  );
  return revision.items.rewrite(item, whole);
}

/** Says what went with the old text. `request` has the fields that the caller set or cleared. */
export function warnOfLosses(
  revision: Revision,
  { before, after, request }: { before: Item; after: Item; request: Tracking & Partial<Rewording> },
): void {
  const lost = before.fields.flatMap(({ key, label, value }) => {
    const isGone = key && isWorkKey(key) && value && !after.value(key);
    const wasMeant = key && isTrackingKey(key)
      ? request[key]
      : key === "claimed" && request.assignee;
    return isGone && (wasMeant === undefined || wasMeant === false) ? `${label}: ${value}` : [];
  });
  if (lost.length > 0) {
    revision.warnings.push(`The new text of ${after.id} drops ${lost.join("; ")}.`);
  }
  const replaced = request.isWholeBody ? [] : replacedLines(before, after);
  // One line of prose for another is plain rewording.
  const isRewording = replaced.length === 1 && !BULLET.test(replaced[0]!) && request.text?.trim();
  if (replaced.length > 0 && !isRewording) {
    const more = replaced.length > LOSSES_SHOWN
      ? ` and ${replaced.length - LOSSES_SHOWN} more lines`
      : "";
    const lines = replaced.slice(0, LOSSES_SHOWN).map((line) => quote(line.trim())).join(", ");
    revision.warnings.push(
      `The new text of ${after.id} replaces ${lines}${more}; undo brings that back.`,
    );
  }
}

function keptPlaces(item: Item, given: Item): Place[] {
  const whole = ({ index }: Place) => ({ index, count: endOfBullet(item.block, index) - index });
  const brings = (key: string) => given.fields.some((field) => field.key === key);
  const bringsSigned = given.notes.some(({ at }) => at);
  const places = [
    ...item.fields.filter(({ key }) => key && !fieldRow(key).isProse && !brings(key)).map(whole),
    ...given.criteria.length > 0 ? [] : item.criteria.map(whole),
    ...item.notes.filter(({ at }) => at ? !bringsSigned : !brings("note")),
  ].sort((a, b) => a.index - b.index);
  // A nested criterion is part of the one above it.
  let end = 0;
  return places.filter(({ index, count }) => index >= end && (end = index + count));
}

/** A criterion that hung from a line of the old text must not hang from one of the new. */
function outdented(lines: readonly string[]): string[] {
  const indent = /^\s*/.exec(lines[0]!)![0];
  return lines.map((line) => line.startsWith(indent) ? line.slice(indent.length) : line);
}

function replacedLines(before: Item, after: Item): string[] {
  const present = new Set(textsOf(after).map((line) => line.trim()));
  const tracking = new Set(
    before.fields.filter(({ key }) => key && isWorkKey(key)).map(({ index }) => index),
  );
  return textsOf(before).filter((line, index) =>
    index > 0 && line.trim() && !tracking.has(index) && !present.has(line.trim())
  );
}
