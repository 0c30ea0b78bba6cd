import { fold, type Priority } from "../format/vocabulary.ts";
import type { Item } from "../item/item.ts";
import { type Placed, splitAssignee, type State, type Status, statusFor } from "../item/state.ts";
import type { Readiness } from "./readiness.ts";

/** An item must meet every condition that is given. */
export interface ItemFilter {
  /** Any of these. */
  status?: readonly Status[];
  /** Any of these. */
  state?: readonly State[];
  /** Any of these. */
  priority?: readonly Priority[];
  /** Empty for nobody. "Ada" is also "Ada (shed-3f2a)", under which she holds items. */
  assignee?: string;
  /** Any of these. */
  tags?: readonly string[];
  /** As `YYYY-MM-DD`, that day included. An item without a date meets neither. */
  dueBefore?: string;
  dueAfter?: string;
  overdue?: boolean;
  dependsOn?: string;
  /** Empty for none. */
  parent?: string;
  /** Whether `parent` also stands for its children's children. */
  anyDepth?: boolean;
  /** Whether its box is unticked. */
  open?: boolean;
  /** A section's exact title. */
  section?: string;
}

/** An item, and what only its surroundings can say of it. */
export interface Listed extends Placed {
  /** In place of the item's own, which may have been renamed since it was archived. */
  tags?: string[];
}

export function isOverdue({ item, isArchived }: Listed, today: string): boolean {
  return !isArchived && item.open && (item.due ?? today) < today;
}

export function matcherFor(filter: ItemFilter, readiness: Readiness): (listed: Listed) => boolean {
  const { today, dependencies } = readiness;
  const { status, state, priority, assignee, dueBefore, dueAfter, overdue, dependsOn, parent } =
    filter;
  const section = filter.section?.normalize();
  const tags = new Set(filter.tags?.map(fold));
  const isBelow = (item: Item, parent: string) =>
    [item, ...filter.anyDepth && parent ? dependencies.ancestorsOf(item.id) : []]
      .some((part) => fold(part.parent ?? "") === fold(parent));
  return (listed) => {
    const { item } = listed;
    const due = (dueBefore || dueAfter) && item.due;
    const stateOf = () => readiness.stateOf(item, listed).state;
    return (filter.open === undefined || item.open === filter.open) &&
      (section === undefined || (item.section?.title ?? "").normalize() === section) &&
      (!priority?.length || priority.includes(item.priority)) &&
      (assignee === undefined || isAssignedTo(item, assignee)) &&
      (tags.size === 0 || (listed.tags ?? item.tags).some((tag) => tags.has(fold(tag)))) &&
      (!dueBefore || (!!due && due <= dueBefore)) &&
      (!dueAfter || (!!due && due >= dueAfter)) &&
      (overdue === undefined || isOverdue(listed, today) === overdue) &&
      (!dependsOn || item.dependsOn.some((id) => fold(id) === fold(dependsOn))) &&
      (parent === undefined || isBelow(item, parent)) &&
      (!status?.length || status.includes(statusFor(stateOf()))) &&
      (!state?.length || state.includes(stateOf()));
  };
}

function isAssignedTo({ assignee = "" }: Item, name: string): boolean {
  return [assignee, splitAssignee(assignee).name].map(fold).includes(fold(name));
}
