/** The filters of `backlog`, and those of them that `ready`, `claim` and `start` take. */
import { checkedDate } from "../../plan/format/dates.ts";
import { ITEM_STATUSES, readItemStatus } from "../../plan/format/vocabulary.ts";
import { STATES, type Status } from "../../plan/item/state.ts";
import type { ListFilter } from "../../project/item_list.ts";
import { choice, flag, type InputOf, optionalText, several, text } from "../params.ts";
import { priority } from "../plan_params.ts";

export const filterParams = {
  priority: several(priority("Any of these", { also: ["unknown"], lastWins: true })),
  open: flag("If false, only ticked items"),
  section: optionalText("Exact section title"),
  ready: flag("Unclaimed and unblocked, the best first"),
  status: several(choice<Status>("Any of these", {
    values: [...ITEM_STATUSES, "done", "removed"],
    read: readItemStatus,
    placeholder: "STATUS",
  })),
  state: several(choice("Any of these", { values: STATES, placeholder: "STATES" })),
  assignee: optionalText("Assigned to this name", "NAME"),
  tags: several(text("Any of these", { placeholder: "TAGS" })),
  dueBefore: optionalText("Due on or before", "DATE"),
  dueAfter: optionalText("Due on or after", "DATE"),
  overdue: flag("Due before today"),
  dependsOn: optionalText("Items that depend on this ID", "ID"),
  parent: optionalText("Children of this ID", "ID"),
  archived: flag("List archived items instead"),
};

export const readyFilters = {
  priority: filterParams.priority,
  tags: filterParams.tags,
  dueBefore: filterParams.dueBefore,
  overdue: filterParams.overdue,
  parent: optionalText("Parts of this ID, at any depth", "ID"),
};

/** The filter that a caller's input stands for, with its dates read. */
export function filterOf(input: InputOf<typeof filterParams>, now: Date): ListFilter {
  const [dueBefore, dueAfter] = [input.dueBefore, input.dueAfter].map((date) =>
    date && checkedDate(date, now)
  );
  return { ...input, dueBefore, dueAfter, anyDepth: input.ready };
}
