/** The plan as columns, one for each state. */
import type { Priority } from "../format/vocabulary.ts";
import type { Item } from "../item/item.ts";
import type { ItemEntry, State } from "../item/state.ts";
import type { Plan } from "../plan.ts";
import type { Reading } from "./readiness.ts";

/** An item on the board. */
export interface Card extends ItemEntry {
  priority: Priority;
  assignee?: string;
  /** Set if it is held in another worktree than this one. */
  worktree?: string;
  /** How many of its criteria are met, if it has any. */
  criteria?: { done: number; total: number };
}

export interface Column {
  state: State;
  /** How many items have this state; `items` may be only the first of them. */
  count: number;
  items: Card[];
}

/** In the order in which work passes through them. */
const COLUMNS = [
  "suggested",
  "deferred",
  "waiting",
  "ready",
  "doing",
  "blocked",
  "review",
  "done",
] as const;

/** Ready items come best first, finished ones latest first, and the others in file order. */
export function columnsOf({ plan, readiness }: Reading, limit = Infinity): Column[] {
  const byState = new Map<State, Item[]>(COLUMNS.map((state) => [state, []]));
  for (const item of plan.items.values()) byState.get(readiness.stateOf(item).state)!.push(item);
  byState.set("ready", readiness.ranked().map(({ item }) => item));

  byState.set("done", byState.get("done")!.concat(finishedItems(plan)));

  return Array.from(byState, ([state, items]) => ({
    state,
    count: items.length,
    items: items.slice(0, limit).map((item) => {
      const { id, title, priority } = item;
      const { holder } = readiness.stateOf(item);
      const { criteria } = readiness.asHeld(item);
      const done = criteria.filter(({ done }) => done).length;
      return {
        id,
        title,
        priority,
        state,
        assignee: holder?.assignee ?? item.assignee,
        worktree: holder?.worktree,
        criteria: criteria.length > 0 ? { done, total: criteria.length } : undefined,
      };
    }),
  }));
}

/** The archived items that were finished rather than removed, the latest first. */
export function finishedItems(plan: Plan): Item[] {
  return Array.from(plan.archived.values(), ({ value }) => value)
    .filter(({ id, open }) => !open && !plan.items.has(id)).reverse();
}
