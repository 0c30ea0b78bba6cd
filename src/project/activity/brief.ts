/** What an agent that starts cold needs to know. */
import { type Actor, isHeldBy } from "../../plan/edit/claims.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Holder, State } from "../../plan/item/state.ts";
import type { Reading } from "../../plan/query/readiness.ts";
import { type Stuck, stuckItems } from "../../plan/query/stuck.ts";
import { damageOf } from "../../plan/validate/damage.ts";
import { isHeldIn } from "../actor.ts";
import type { Caller } from "../caller.ts";

export interface Held {
  item: Item;
  state: State;
  holder: Holder;
  isOwn: boolean;
}

export interface BriefFacts extends Stuck {
  held: readonly Held[];
  next: readonly Item[];
  counts: { ready: number; otherHeld: number };
  isDamaged: boolean;
}

const SHOWN = { held: 5, next: 3 };

/** The caller's own items come first, then those that anyone holds in this worktree. */
export function briefFacts(
  reading: Reading,
  { caller, actor }: { caller: Caller; actor: Actor },
): BriefFacts {
  const isHere = isHeldIn(caller);
  const { plan, readiness } = reading;
  const all = readiness.held().map(({ item, state, holder }) => (
    { item: readiness.asHeld(item), state, holder, isOwn: isHeldBy(actor, holder) }
  ));
  const held = all.filter(({ isOwn, holder }) => isOwn || isHere(holder)).sort((a, b) =>
    Number(b.isOwn) - Number(a.isOwn) ||
    Number(b.state === "doing") - Number(a.state === "doing") ||
    (Date.parse(b.holder.claimed ?? "") || 0) - (Date.parse(a.holder.claimed ?? "") || 0)
  );
  // `start` passes over what is meant for someone else.
  const ready = readiness.ranked().filter(({ item }) => !item.assignee || isHeldBy(actor, item));
  const next = ready.slice(0, SHOWN.next).map(({ item }) => item);
  const shown = held.slice(0, SHOWN.held);
  return {
    held: shown,
    next,
    ...stuckItems(reading),
    counts: { ready: ready.length, otherHeld: all.length - shown.length },
    isDamaged: damageOf(plan) !== undefined,
  };
}
