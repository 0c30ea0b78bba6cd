import { fold, type ItemStatus } from "../format/vocabulary.ts";
import type { Item } from "../item/item.ts";

/** Where an item stands, also once it is archived. */
export type ItemState = ItemStatus | "done" | "removed";

/** An item must meet every condition that is given. */
export interface ItemFilter {
  /** Any of these. */
  status?: readonly ItemState[];
  /** Empty for nobody. */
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
}

/** An item, and what only its surroundings can say of it. */
export interface Listed {
  item: Item;
  isArchived: boolean;
  /** In place of the item's own, which may have been renamed since it was archived. */
  tags?: string[];
}

export function stateOf({ item, isArchived }: Listed): ItemState {
  return !isArchived ? item.status : item.open ? "removed" : "done";
}

export function isOverdue({ item, isArchived }: Listed, today: string): boolean {
  return !isArchived && item.open && (item.due ?? today) < today;
}

export function matcherFor(filter: ItemFilter, today: string): (listed: Listed) => boolean {
  const { status, assignee, dueBefore, dueAfter, overdue, dependsOn, parent } = filter;
  const tags = new Set(filter.tags?.map(fold));
  return (listed) => {
    const { item } = listed;
    const due = (dueBefore || dueAfter) && item.due;
    return (!status?.length || status.includes(stateOf(listed))) &&
      (assignee === undefined || fold(item.assignee ?? "") === fold(assignee)) &&
      (tags.size === 0 || (listed.tags ?? item.tags).some((tag) => tags.has(fold(tag)))) &&
      (!dueBefore || (!!due && due <= dueBefore)) &&
      (!dueAfter || (!!due && due >= dueAfter)) &&
      (overdue === undefined || isOverdue(listed, today) === overdue) &&
      (!dependsOn || item.dependsOn.some((id) => fold(id) === fold(dependsOn))) &&
      (parent === undefined || fold(item.parent ?? "") === fold(parent));
  };
}
