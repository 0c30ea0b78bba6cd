import { unknownItem } from "../../base/error.ts";
import { isBy, type ItemEvent } from "../../plan/activity/timeline.ts";
import { loadPlan } from "../../store/plan/load.ts";
import type { Folders } from "../../store/plan/location.ts";
import { readActivity } from "./log.ts";

/** What has happened to the plan's items. */
export interface LogResult {
  /** Newest first. */
  events: ItemEvent[];
  /** Set if `limit` has left older events out. */
  hasMore?: boolean;
}

interface EventFilter {
  id?: string;
  by?: string;
  since?: Date;
  limit: number;
}

/** How many commits are read at first, and by what factor that grows until they fill the page. */
const COMMITS = { first: 200, growth: 8 };

export async function findEvents(
  folders: Folders,
  { id, by, since, limit }: EventFilter,
): Promise<LogResult> {
  const plan = await loadPlan(folders.planRoot);
  for (let count = limit < Infinity ? COMMITS.first : 0;; count *= COMMITS.growth) {
    const { events: all, cutAt } = await readActivity(folders, plan, {
      since,
      count: count || undefined,
    });
    const events = all.filter((event) =>
      event.at > (cutAt ?? "") && (!id || event.id === id) && (!by || isBy(event, by))
    ).reverse();
    if (events.length > limit) return { events: events.slice(0, limit), hasMore: true };
    if (cutAt) continue;
    if (!id || plan.knows(id) || all.some((event) => event.id === id)) return { events };
    throw unknownItem(id, plan);
  }
}
