/** The filters of `backlog`, and those of them that `ready`, `claim` and `start` take. */
import { checkedDate } from "../../plan/format/dates.ts";
import { ITEM_STATUSES, readItemStatus } from "../../plan/format/vocabulary.ts";
import { STATES, type Status } from "../../plan/item/state.ts";
import type { ListFilter } from "../../project/item_list.ts";
import { choice, flag, type InputOf, list, optional, text } from "../params.ts";
import { priority } from "../plan_params.ts";

export const filterParams = {
  priority: optional(list(
    priority("Any of these", { also: ["unknown"], lastWins: true }),
    { commas: true },
  )),
  open: flag("If false, only ticked items"),
  section: optional(text("Exact section title")),
  ready: flag("Unclaimed and unblocked, the best first"),
  status: optional(list(
    choice<Status>("Any of these", {
      values: [...ITEM_STATUSES, "done", "removed"],
      read: readItemStatus,
      placeholder: "STATUS",
    }),
    { commas: true },
  )),
  state: optional(
    list(choice("Any of these", { values: STATES, placeholder: "STATES" }), { commas: true }),
  ),
  assignee: optional(text("Assigned to this name", { placeholder: "NAME" })),
  tags: optional(list(text("Any of these", { placeholder: "TAGS" }), { commas: true })),
  dueBefore: optional(text("Due on or before", { placeholder: "DATE" })),
  dueAfter: optional(text("Due on or after", { placeholder: "DATE" })),
  overdue: flag("Due before today"),
  dependsOn: optional(text("Items that depend on this ID", { placeholder: "ID" })),
  parent: optional(text("Children of this ID", { placeholder: "ID" })),
  archived: flag("List archived items instead"),
};

export const readyFilters = {
  priority: filterParams.priority,
  tags: filterParams.tags,
  dueBefore: filterParams.dueBefore,
  overdue: filterParams.overdue,
  parent: optional(text("Parts of this ID, at any depth", { placeholder: "ID" })),
};

/** The filter that a caller's input stands for, with its dates read. */
export function filterOf(input: InputOf<typeof filterParams>, now: Date): ListFilter {
  const [dueBefore, dueAfter] = [input.dueBefore, input.dueAfter].map((date) =>
    date && checkedDate(date, now)
  );
  return { ...input, dueBefore, dueAfter, anyDepth: input.ready };
}
