/** Who holds what, and whether they are still at it. */
import type { EventKind } from "../../plan/activity/events.ts";
import type { Item } from "../../plan/item/item.ts";
import type { ItemEntry } from "../../plan/item/state.ts";
import type { Readiness, Reading } from "../../plan/query/readiness.ts";
import type { Folders } from "../../store/plan/location.ts";
import type { Caller } from "../caller.ts";

/** An item that someone holds. */
export interface Claim extends ItemEntry {
  assignee: string;
  /** Set if it is held in another worktree than this one. */
  worktree?: string;
  /** Absent if it was assigned by hand. */
  ageMinutes?: number;
  /** Set if the work has shown no sign of life for a day. */
  stale?: boolean;
}

const DAY_MS = 24 * 60 * 60 * 1000;
const SIGNS_OF_LIFE: EventKind[] = ["noted", "ticked", "edited", "unblocked", "commit"];

/** The oldest first. History is read only if a claim and its notes are all older than a day. */
export async function readClaims(
  { plan, readiness }: Reading,
  caller: Folders & Pick<Caller, "now">,
): Promise<Claim[]> {
  const now = caller.now().getTime();
  const since = new Date(now - DAY_MS);
  const claims = readiness.held().flatMap(({ item, state, holder }): Claim | [] => {
    const { assignee, worktree } = holder;
    // Work that was handed in under a name, but never claimed, is not a claim.
    if (!assignee || (state !== "doing" && !holder.claimed && !worktree)) return [];
    const claimed = Date.parse(holder.claimed ?? "");
    return {
      id: item.id,
      title: item.title,
      state,
      assignee,
      worktree,
      ageMinutes: Number.isNaN(claimed)
        ? undefined
        : Math.max(0, Math.floor((now - claimed) / 60_000)),
      stale: looksStale(item, readiness, caller.now()) || undefined,
    };
  }).sort((a, b) => (b.ageMinutes ?? -1) - (a.ageMinutes ?? -1));
  if (!claims.some(({ stale }) => stale)) return claims;

  const { events } = await (await import("./log.ts")).readActivity(caller, plan, { since });
  const alive = new Set(events.flatMap(({ id, kind }) => SIGNS_OF_LIFE.includes(kind) ? id : []));
  return claims.map((claim) => alive.has(claim.id) ? { ...claim, stale: undefined } : claim);
}

/** Whether the item's own text shows no life. Blocked work and work in review wait for someone else. */
export function looksStale(item: Item, readiness: Readiness, now: Date): boolean {
  const since = now.getTime() - DAY_MS;
  const { state, holder } = readiness.stateOf(item);
  return state === "doing" && Date.parse(holder?.claimed ?? "") < since &&
    !readiness.asHeld(item).notes.some(({ at = "" }) => Date.parse(at) >= since);
}
