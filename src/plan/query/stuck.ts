/** The open items that will not move until someone looks at them. */
import { type Item, openQuestion } from "../item/item.ts";
import { readLanding, type Waiting } from "../item/landing.ts";
import type { ItemEntry } from "../item/state.ts";
import { stepsOfItems } from "../progress/item_steps.ts";
import type { Reading } from "./readiness.ts";

/** An item that is blocked, or waits only to be finished. */
export interface StuckItem extends ItemEntry {
  /** Of a blocked item: its question, its latest note, or else the blocked step that it is in. */
  reason?: string;
  isQuestion?: true;
}

export interface Stuck {
  blocked: StuckItem[];
  /** Only finished steps cite these. */
  toFinish: StuckItem[];
  suggested: Item[];
  /** These wait to land, and `team sync` has a doubt about them. */
  unlanded: Waiting[];
}

export function stuckItems({ plan, readiness }: Reading): Stuck {
  const stuck: Stuck = { blocked: [], toFinish: [], suggested: [], unlanded: [] };
  const cited = stepsOfItems(plan.progress);
  for (const item of plan.items.values()) {
    const latest = readiness.asHeld(item);
    if (!latest.work.status && !cited.has(item.id)) continue;
    const { id, title } = item;
    const { state, obstacle } = readiness.stateOf(item);
    if (obstacle?.kind === "delivered") stuck.toFinish.push({ id, title, state });
    if (state === "suggested" && item.status === state) stuck.suggested.push(item);
    const landing = readLanding(item);
    if (landing?.doubt) stuck.unlanded.push({ item, landing });
    if (state !== "blocked") continue;
    const question = openQuestion(latest);
    const step = latest.status !== "blocked" && readiness.stepOf(id)?.row.step;
    const reason = (question ?? latest.notes.at(-1))?.text ??
      (step ? `Step ${step} is blocked.` : undefined);
    stuck.blocked.push({ id, title, state, reason, ...question && { isQuestion: true } });
  }
  return stuck;
}
