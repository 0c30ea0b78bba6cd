/** How far a project has come, in numbers. */
import { ITEM_STATUSES, PRIORITY_ICONS, priorityWord } from "../format/vocabulary.ts";
import type { Item } from "../item/item.ts";
import { type ItemEntry, type Status, statusFor } from "../item/state.ts";
import { countSteps } from "../progress/progress.ts";
import { isOverdue } from "./filter.ts";
import { finishedPhases, overviewOf, type PhaseProgress, type Share, shareOf } from "./overview.ts";
import type { Reading } from "./readiness.ts";

interface Figures {
  /** The day that `overdue` counts from. */
  today: string;
  /** Removed items count neither as done nor in the total. */
  items: Share;
  byStatus: Record<Status, number>;
  /** The open items, by the priority's name. */
  byPriority: Record<string, number>;
  ready: number;
  /** The first few, the longest overdue first. */
  overdue: { count: number; items: (ItemEntry & { due: string })[] };
  steps: Share;
  /** The last few finished phases, then the active ones. */
  phases: PhaseProgress[];
}

const LONGEST_LIST = 20;

export function figuresOf({ plan, readiness }: Reading): Figures {
  const { today } = readiness;
  const stateOf = (item: Item) => readiness.stateOf(item).state;
  const open = plan.backlog.items.filter((item) => item.open);
  const archived = [...plan.archived.values()].map(({ value }) => value);
  const ticked = [...plan.backlog.items, ...archived].filter((item) => !item.open);
  const done = new Set([...plan.indexed.keys(), ...ticked.map(({ id }) => id)]).size;
  const overdue = open.filter((item) => isOverdue({ item, isArchived: false }, today))
    .map((item) => ({ id: item.id, title: item.title, state: stateOf(item), due: item.due! }))
    .sort((a, b) => Date.parse(a.due) - Date.parse(b.due));
  const { rows } = plan.progress;

  return {
    today,
    items: shareOf({ done, total: done + open.length }),
    byStatus: {
      ...tally(ITEM_STATUSES, open.map((item) => statusFor(stateOf(item)))),
      done,
      removed: archived.filter((item) => item.open && !plan.indexed.has(item.id)).length,
    },
    byPriority: tally(
      PRIORITY_ICONS.map(priorityWord),
      open.map(({ priority }) => priorityWord(priority)),
    ),
    ready: readiness.ranked().length,
    overdue: { count: overdue.length, items: overdue.slice(0, LONGEST_LIST) },
    steps: shareOf(countSteps(rows)),
    phases: [...finishedPhases(plan).slice(-LONGEST_LIST), ...overviewOf(plan).activePhases],
  };
}

function tally<K extends string>(keys: readonly K[], values: readonly K[]): Record<K, number> {
  const counts = Object.fromEntries(keys.map((key) => [key, 0])) as Record<K, number>;
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}
