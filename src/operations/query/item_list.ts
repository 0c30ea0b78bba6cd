/** How `backlog`, `ready` and the list across projects show their items. */
import { LIST_FIELDS } from "../../plan/query/item_view.ts";
import { type ListedItem, type Selected, withFields } from "../../project/item_list.ts";
import type { Context } from "../operation.ts";
import { choice, several } from "../params.ts";
import { stateText, type Style } from "../style.ts";

type Field = keyof ListedItem;

const ALL_FIELDS: Field[] = [...LIST_FIELDS, "reason"];
/** The criteria and notes are in `text`, so a list repeats them only if asked. */
const FULL_FIELDS = ALL_FIELDS.filter((field) => field !== "criteria" && field !== "notes");
const TABLE_FIELDS: Field[] = [
  "id",
  "priority",
  "open",
  "title",
  "state",
  "status",
  "verdict",
  "ticked",
  "worktree",
  "defer",
  "assignee",
  "due",
  "tags",
  "reason",
];

export const fieldsParam = several(
  choice("Only these fields", { values: ALL_FIELDS, placeholder: "FIELDS" }),
);

export function listedItems(
  page: readonly Selected[],
  asked: readonly Field[] | undefined,
  { detail }: Context,
): ListedItem[] {
  if (asked?.length) return withFields(page, asked);
  return withFields(page, asked || detail === "diff" ? FULL_FIELDS : TABLE_FIELDS);
}

/** An item on one line of a table: the named fields, or ID, priority, title and what else is known. */
export function itemRow(item: ListedItem, style: Style, fields?: readonly Field[]): string[] {
  if (fields?.length) return fields.map((field) => cellOf(item[field]));
  const { state = "ready", ticked, assignee, worktree, defer, due, tags = [], reason } = item;
  const facts = reason
    ? [ticked, style.dim(reason), assignee && style.yellow(`· for ${assignee}`)]
    : [
      stateText(state, style),
      item.verdict && style.dim(item.verdict),
      state === "deferred" && style.dim(`until ${defer}`),
      ticked,
      assignee && style.dim(assignee),
      worktree && style.dim(`in ${style.path(worktree)}`),
      due && style.dim(`due ${due}`),
      ...tags.map((tag) => style.dim(`#${tag}`)),
    ];
  const icon = item.priority === "unknown" ? "?" : item.priority ?? "";
  return [style.cyan(item.id ?? ""), icon, item.title ?? "", facts.filter(Boolean).join(" ")];
}

function cellOf(value: ListedItem[Field]): string {
  if (typeof value !== "object") return String(value ?? "").replace(/\s+/g, " ");
  if ("start" in value) return `${value.start}-${value.end}`;
  if (!("length" in value)) return value.at;
  return value.map((entry) => cellOf(typeof entry === "string" ? entry : entry.text)).join(",");
}
