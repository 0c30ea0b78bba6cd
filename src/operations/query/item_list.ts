/** Selecting and showing items, for `backlog`, `ready` and the list across projects. */
import { BACKLOG, PROGRESS } from "../../plan/format/paths.ts";
import type { Item } from "../../plan/item/item.ts";
import { type Status, statusOf } from "../../plan/item/state.ts";
import type { Plan } from "../../plan/plan.ts";
import { type Listed, matcherFor } from "../../plan/query/filter.ts";
import type { Readiness, Reading } from "../../plan/query/readiness.ts";
import { readProject } from "../../project/read.ts";
import { requirePlan } from "../../store/plan/load.ts";
import type { Folders } from "../../store/plan/location.ts";
import { type ItemView, LIST_FIELDS, pickFields } from "../item_view.ts";
import type { Context } from "../operation.ts";
import { choice, type InputOf, list, optional } from "../params.ts";
import { stateText, type Style } from "../style.ts";
import { filterOf, type filterParams } from "./filter_params.ts";

/** An item of a list, with the fields that were asked for. */
export interface ListedItem extends Partial<Omit<ItemView, "status">> {
  /** An archived item is `done` or `removed`. */
  status?: Status;
  /** Why it has its place among the ready items. */
  reason?: string;
}

export interface Selected extends Listed {
  readiness: Readiness;
  reason?: string;
}

type Field = keyof ListedItem;

/** All the `blockedBy` lists of one reply together; a long chain would make them quadratic. */
const BLOCKER_BUDGET = 1_000_000;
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
  "ticked",
  "worktree",
  "defer",
  "assignee",
  "due",
  "tags",
];

export const fieldsParam = optional(list(
  choice("Only these fields", { values: ALL_FIELDS, placeholder: "FIELDS" }),
  { commas: true },
));

/** Checks the filters, and gives what applies them to a project. */
export function selector(
  input: InputOf<typeof filterParams>,
  { now }: Context,
): (folders: Folders) => Promise<{ plan: Plan; selected: Selected[] }> {
  const filter = filterOf(input, now());
  const withArchive = input.archived ??
    [...input.status ?? [], ...input.state ?? []].some((word) =>
      word === "done" || word === "removed"
    );

  return async (folders) => {
    // A list makes do without PROGRESS.md, which only refines the states.
    requirePlan(folders.planRoot, withArchive ? undefined : [BACKLOG]);
    const only = withArchive ? undefined : [BACKLOG, PROGRESS];
    const reading = await readProject({ ...folders, now }, { only, lenient: true });
    const { plan, readiness } = reading;
    const open: { item: Item; reason?: string }[] = input.archived
      ? []
      : input.ready
      ? readiness.ranked()
      : plan.backlog.items.map((item) => ({ item }));
    const archived = withArchive && !input.ready
      ? await archivedItems(reading, folders.planRoot)
      : [];
    const passes = matcherFor(filter, readiness);
    const selected = open.map(({ item, reason }): Selected => ({
      item,
      reason,
      readiness,
      isArchived: false,
    }))
      .concat(archived).filter((listed) => {
        const { item } = listed;
        return (input.open === undefined || item.open === input.open) &&
          (input.section === undefined ||
            (item.section?.title ?? "").normalize() === input.section.normalize()) &&
          (input.ready !== false || readiness.dependencies.isBlocked(item.id)) && passes(listed);
      });
    return { plan, selected };
  };
}

export function listedItems(
  page: readonly Selected[],
  asked: readonly Field[] | undefined,
  context: Context,
): ListedItem[] {
  const usual = context.detail === "diff" ? FULL_FIELDS : [...TABLE_FIELDS, "reason" as const];
  const wanted = asked?.length ? asked : asked ? FULL_FIELDS : usual;
  const fields = wanted.filter((field) => field !== "reason");
  const blockerLimit = Math.max(20, Math.floor(BLOCKER_BUDGET / page.length));
  return page.map((selected) => {
    const { item, readiness, isArchived, tags, reason } = selected;
    const view: ListedItem = pickFields(item, readiness, { fields, isArchived, blockerLimit });
    if (wanted.includes("status")) view.status = statusOf(selected);
    if (view.tags && tags) view.tags = tags;
    if (reason && wanted.includes("reason")) view.reason = reason;
    return view;
  });
}

/** An item on one line of a table: the named fields, or ID, priority, title and what else is known. */
export function itemRow(item: ListedItem, style: Style, fields?: readonly Field[]): string[] {
  if (fields?.length) return fields.map((field) => cellOf(item[field]));
  const { state = "ready", ticked, assignee, worktree, defer, due, tags = [], reason } = item;
  const facts = reason
    ? [ticked, style.dim(reason), assignee && style.yellow(`· for ${assignee}`)]
    : [
      stateText(state, style),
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

async function archivedItems({ plan, readiness }: Reading, planRoot: string): Promise<Selected[]> {
  const { archivedTagReader } = await import("../../plan/lists/tags.ts");
  const tagsOf = archivedTagReader((await import("../../store/lists/tags.ts")).readTags(planRoot));
  return Array.from(
    plan.archived.values(),
    ({ value: item }) => ({ readiness, item, isArchived: true, tags: tagsOf(item) }),
  );
}

function cellOf(value: ListedItem[Field]): string {
  if (typeof value !== "object") return String(value ?? "").replace(/\s+/g, " ");
  if ("start" in value) return `${value.start}-${value.end}`;
  if (!("length" in value)) return value.at;
  return value.map((entry) => cellOf(typeof entry === "string" ? entry : entry.text)).join(",");
}
