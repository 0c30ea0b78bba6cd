/** Selecting and showing items, for `backlog`, `ready` and the list across projects. */
import { quote, usageError } from "../../base/error.ts";
import { localDate, readDate } from "../../plan/format/dates.ts";
import { BACKLOG, PROGRESS } from "../../plan/format/paths.ts";
import { ITEM_STATUSES, readItemStatus } from "../../plan/format/vocabulary.ts";
import { dependenciesOf, type Plan } from "../../plan/plan.ts";
import { type ItemState, type Listed, matcherFor, stateOf } from "../../plan/query/filter.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { type ItemView, LIST_FIELDS, pickFields } from "../item_view.ts";
import type { Context } from "../operation.ts";
import { choice, flag, type InputOf, list, optional, text } from "../params.ts";
import { priority } from "../plan_params.ts";
import { stateText, type Style } from "../style.ts";

/** An item of a list, with the fields that were asked for. */
export interface ListedItem extends Partial<Omit<ItemView, "status">> {
  /** An archived item is `done` or `removed`. */
  status?: ItemState;
  /** Why it has its place among the ready items. */
  reason?: string;
}

export interface Selected extends Listed {
  plan: Plan;
  reason?: string;
}

type Field = keyof ListedItem;

/** All the `blockedBy` lists of one reply together; a long chain would make them quadratic. */
const BLOCKER_BUDGET = 1_000_000;
const ALL_FIELDS: Field[] = [...LIST_FIELDS, "reason"];
const TABLE_FIELDS: Field[] = [
  "id",
  "priority",
  "open",
  "title",
  "status",
  "assignee",
  "due",
  "tags",
];

export const filterParams = {
  priority: optional(list(
    priority("Any of these", { also: ["unknown"], lastWins: true }),
    { commas: true },
  )),
  open: flag("false: ticked but not archived"),
  section: optional(text("Exact section title")),
  ready: flag("Unclaimed and unblocked, the best first"),
  status: optional(list(
    choice<ItemState>("Any of these", {
      values: [...ITEM_STATUSES, "done", "removed"],
      read: readItemStatus,
      placeholder: "STATUS",
    }),
    { commas: true },
  )),
  assignee: optional(text("Assigned to this name", { placeholder: "NAME" })),
  tags: optional(list(text("Any of these", { placeholder: "TAGS" }), { commas: true })),
  dueBefore: optional(text("Due on or before", { placeholder: "DATE" })),
  dueAfter: optional(text("Due on or after", { placeholder: "DATE" })),
  overdue: flag("Due before today"),
  dependsOn: optional(text("Names this ID as a dependency", { placeholder: "ID" })),
  parent: optional(text("Children of this ID", { placeholder: "ID" })),
  archived: flag("The archive's items instead"),
};

export const fieldsParam = optional(list(
  choice("Only these fields", { values: ALL_FIELDS, placeholder: "FIELDS" }),
  { commas: true },
));

/** Checks the filters, and gives what applies them to a project. */
export function selector(
  input: InputOf<typeof filterParams>,
  context: Context,
): (planRoot: string) => Promise<{ plan: Plan; selected: Selected[] }> {
  const today = localDate(context.now());
  const [dueBefore, dueAfter] = [input.dueBefore, input.dueAfter].map(checkedDate);
  const isTracked = matcherFor({ ...input, dueBefore, dueAfter }, today);
  const withArchive = input.archived ??
    input.status?.some((state) => state === "done" || state === "removed");
  const only = withArchive ? undefined : input.ready ? [BACKLOG, PROGRESS] : [BACKLOG];

  return async (planRoot) => {
    const plan = await loadPlan(planRoot, { only });
    const open: Selected[] = input.archived
      ? []
      : input.ready
      ? await (await import("./ready_items.ts")).readyItems(plan, { planRoot, today })
      : plan.backlog.items.map((item) => ({ plan, item, isArchived: false }));
    const archived = withArchive && !input.ready ? await archivedItems(plan, planRoot) : [];
    const selected = open.concat(archived).filter((listed) => {
      const { item } = listed;
      return (input.priority?.includes(item.priority) ?? true) &&
        (input.open === undefined || item.open === input.open) &&
        (input.section === undefined ||
          (item.section?.title ?? "").normalize() === input.section.normalize()) &&
        (input.ready !== false || dependenciesOf(plan).isBlocked(item.id)) && isTracked(listed);
    });
    return { plan, selected };
  };
}

export function listedItems(
  page: readonly Selected[],
  asked: readonly Field[] | undefined,
  context: Context,
): ListedItem[] {
  const isBrief = context.detail !== "diff";
  const wanted = asked ?? (isBrief ? [...TABLE_FIELDS, "reason" as const] : ALL_FIELDS);
  const fields = wanted.filter((field) => field !== "reason");
  const blockerLimit = Math.max(20, Math.floor(BLOCKER_BUDGET / page.length));
  return page.map((selected) => {
    const { item, plan, isArchived, tags, reason } = selected;
    const view: ListedItem = pickFields(item, plan, { fields, isArchived, blockerLimit });
    if (isArchived && wanted.includes("status")) view.status = stateOf(selected);
    if (view.tags && tags) view.tags = tags;
    if (reason && wanted.includes("reason")) view.reason = reason;
    return view;
  });
}

/** An item on one line of a table: the named fields, or ID, priority, title and what else is known. */
export function itemRow(item: ListedItem, style: Style, fields?: readonly Field[]): string[] {
  if (fields) return fields.map((field) => cellOf(item[field]));
  const { status = "todo", assignee, due, tags = [], reason } = item;
  const facts = reason ? [style.dim(reason), assignee && style.yellow(`· for ${assignee}`)] : [
    item.open === false && status !== "done" && style.green("[x]"),
    status !== "todo" && stateText(status, style),
    assignee && style.dim(assignee),
    due && style.dim(`due ${due}`),
    ...tags.map((tag) => style.dim(`#${tag}`)),
  ];
  const icon = item.priority === "unknown" ? "?" : item.priority ?? "";
  return [style.cyan(item.id ?? ""), icon, item.title ?? "", facts.filter(Boolean).join(" ")];
}

async function archivedItems(plan: Plan, planRoot: string): Promise<Selected[]> {
  const { archivedTagReader } = await import("../../plan/lists/tags.ts");
  const tagsOf = archivedTagReader((await import("../../store/lists/tags.ts")).readTags(planRoot));
  return Array.from(
    plan.archived.values(),
    ({ value: item }) => ({ plan, item, isArchived: true, tags: tagsOf(item) }),
  );
}

export function checkedDate(given: string | undefined): string | undefined {
  if (!given) return given;
  const reading = readDate(given);
  if (reading.date !== undefined) return reading.date;
  throw usageError(`invalid date ${quote(given)}: ${reading.problem}`, "Write it as YYYY-MM-DD.");
}

function cellOf(value: ListedItem[Field]): string {
  if (typeof value !== "object") return String(value ?? "").replace(/\s+/g, " ");
  return "start" in value ? `${value.start}-${value.end}` : value.join(",");
}
