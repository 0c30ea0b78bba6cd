/** How far a project has come, in numbers. */
import { ITEM_STATUSES, type ItemStatus, PRIORITIES } from "../../plan/format/vocabulary.ts";
import type { Item } from "../../plan/item/item.ts";
import { countSteps } from "../../plan/progress/progress.ts";
import { isOverdue } from "../../plan/query/filter.ts";
import {
  finishedPhases,
  overviewOf,
  type PhaseProgress,
  type Share,
  shareOf,
} from "../../plan/query/overview.ts";
import { type Reader, readProject } from "../../project/read.ts";

export interface Figures {
  /** The day that `overdue` counts from. */
  today: string;
  /** Removed items count neither as done nor in the total. */
  items: Share;
  byStatus: Record<ItemStatus | "done" | "removed", number>;
  /** The open items, by the priority's name. */
  byPriority: Record<string, number>;
  ready: number;
  /** The first few, the longest overdue first. */
  overdue: { count: number; items: { id: string; title: string; due: string }[] };
  steps: Share;
  /** The last few finished phases, then the active ones. */
  phases: PhaseProgress[];
}

const LONGEST_LIST = 20;

export async function figuresOf(reader: Reader): Promise<Figures> {
  const { plan, readiness } = await readProject(reader);
  const { today } = readiness;
  const open = plan.backlog.items.filter((item) => item.open);
  const archived = [...plan.archived.values()].map(({ value }) => value);
  const ticked = [...plan.backlog.items, ...archived].filter((item) => !item.open);
  const done = new Set([...plan.indexed.keys(), ...ticked.map(({ id }) => id)]).size;
  const overdue = open.filter((item) => isOverdue({ item, isArchived: false }, today))
    .map(({ id, title, due }) => ({ id, title, due: due! }))
    .sort((a, b) => Date.parse(a.due) - Date.parse(b.due));
  const { rows } = plan.progress;
  const priorities = Object.values(PRIORITIES).map(({ words }) => words[0]);
  return {
    today,
    items: shareOf({ done, total: done + open.length }),
    byStatus: {
      ...tally(ITEM_STATUSES, open.map(({ status }) => status)),
      done,
      removed: archived.filter((item) => item.open && !plan.indexed.has(item.id)).length,
    },
    byPriority: tally(priorities, open.map(priorityName)),
    ready: readiness.ranked().length,
    overdue: { count: overdue.length, items: overdue.slice(0, LONGEST_LIST) },
    steps: shareOf(countSteps(rows)),
    phases: [...finishedPhases(plan).slice(-LONGEST_LIST), ...overviewOf(plan).activePhases],
  };
}

export function priorityName({ priority }: Item): string {
  return priority === "unknown" ? priority : PRIORITIES[priority].words[0];
}

function tally<K extends string>(keys: readonly K[], values: readonly K[]): Record<K, number> {
  const counts = Object.fromEntries(keys.map((key) => [key, 0])) as Record<K, number>;
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}
