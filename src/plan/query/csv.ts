/** The items as a table that is safe to open in a spreadsheet. */
import { BYTE_ORDER_MARK } from "../../markdown/outline.ts";
import { priorityWord } from "../format/vocabulary.ts";
import { verdictOfItem } from "../item/ending.ts";
import { FIELD_KEYS, fieldRow, isWorkKey, type WorkKey } from "../item/field_table.ts";
import type { Item } from "../item/item.ts";
import { type State, statusFor } from "../item/state.ts";
import { archivedTagReader, type TagDefinition } from "../lists/tags.ts";
import type { Reading } from "./readiness.ts";

const FIELD_COLUMNS = FIELD_KEYS.filter(isWorkKey).flatMap((key) => {
  const { column } = fieldRow(key);
  return column ? { key, column } : [];
});
/** Sheets and scripts count on these places, so a new field's column comes after them. */
const FIXED_COLUMNS =
  "id title status priority assignee due tags depends_on parent note imported_from text".split(" ");
const LATER_COLUMNS = ["state", "deferred_until", "verdict"];

/** How the CSV of every release begins. */
export const CSV_START = FIXED_COLUMNS.join();
const CSV_HEADER = [
  ...new Set([...FIXED_COLUMNS, ...LATER_COLUMNS, ...FIELD_COLUMNS.map(({ column }) => column)]),
];

/** What a spreadsheet would take for the start of a formula, in full width too. */
const FORMULA = /^(?:[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠]|[\t\r])/u;

/** The open items, then the archived ones. The byte-order mark tells Excel that it is UTF-8. */
export function csvOf({ plan, readiness }: Reading, tags: readonly TagDefinition[]): string {
  const archivedTags = archivedTagReader(tags);
  const rows = [
    ...plan.backlog.items.map((item) => ({ item, isArchived: false })),
    ...plan.itemArchives.flatMap(({ backlog }) => backlog.items).map((item) => ({
      item,
      isArchived: true,
    })),
  ].map((placed) => {
    const { item, isArchived } = placed;
    return rowOf(
      item,
      readiness.stateOf(item, placed).state,
      isArchived ? archivedTags(item) : item.tags,
    );
  });
  const lines = rows.map((row) => CSV_HEADER.map((column) => cell(row[column])).join(","));
  return `${BYTE_ORDER_MARK}${[CSV_HEADER.join(","), ...lines].join("\n")}\n`;
}

function rowOf(
  item: Item,
  state: State,
  tags: readonly string[],
): Record<string, string | undefined> {
  const { id, title, priority, text } = item;
  return {
    ...Object.fromEntries(FIELD_COLUMNS.map(({ key, column }) => [column, fieldText(item, key)])),
    id,
    title,
    status: statusFor(state),
    state,
    verdict: verdictOfItem(item),
    priority: priority === "unknown" ? undefined : priorityWord(priority),
    tags: tags.join(", "),
    note: item.value("done") ?? item.value("removed"),
    text,
  };
}

/** A date that cannot be read stays as it was typed. */
function fieldText(item: Item, key: WorkKey): string | undefined {
  const value = item.get(key) ?? (fieldRow(key).type === "date" ? item.value(key) : undefined);
  return typeof value === "object" ? value.join(", ") : value;
}

function cell(value = ""): string {
  return value && `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}
