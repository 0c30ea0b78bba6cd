/** The items as a table that is safe to open in a spreadsheet. */
import { BYTE_ORDER_MARK } from "../../markdown/outline.ts";
import { PRIORITIES } from "../../plan/format/vocabulary.ts";
import type { Item } from "../../plan/item/item.ts";
import { archivedTagReader, type TagDefinition } from "../../plan/lists/tags.ts";
import type { Plan } from "../../plan/plan.ts";

export const CSV_HEADER = [
  "id",
  "title",
  "status",
  "priority",
  "assignee",
  "due",
  "tags",
  "depends_on",
  "parent",
  "note",
  "imported_from",
  "text",
] as const;

/** What a spreadsheet would take for the start of a formula, in full width too. */
const FORMULA = /^(?:[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠]|[\t\r])/u;

/** The open items, then the archived ones. The byte-order mark tells Excel that it is UTF-8. */
export function csvOf(plan: Plan, tags: readonly TagDefinition[]): string {
  const archivedTags = archivedTagReader(tags);
  const rows = [
    ...plan.backlog.items.map((item) => rowOf(item, item.open ? item.status : "done", item.tags)),
    ...plan.itemArchives.flatMap(({ backlog }) => backlog.items)
      .map((item) => rowOf(item, item.open ? "removed" : "done", archivedTags(item))),
  ];
  const lines = rows.map((row) => CSV_HEADER.map((column) => cell(row[column])).join(","));
  return `${BYTE_ORDER_MARK}${[CSV_HEADER.join(","), ...lines].join("\n")}\n`;
}

function rowOf(
  item: Item,
  status: string,
  tags: readonly string[],
): Record<typeof CSV_HEADER[number], string | undefined> {
  const { id, title, priority, assignee, parent, text } = item;
  return {
    id,
    title,
    status,
    priority: priority === "unknown" ? undefined : PRIORITIES[priority].words[0],
    assignee,
    due: item.due ?? item.value("due"),
    tags: tags.join(", "),
    depends_on: item.dependsOn.join(", "),
    parent,
    note: item.value("done") ?? item.value("removed"),
    imported_from: item.value("source"),
    text,
  };
}

function cell(value = ""): string {
  return value && `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}
