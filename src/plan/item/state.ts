/** What state an item is in, and whether it can be started. Every result and view asks here. */
import { someOf } from "../../base/words.ts";
import type { ItemStatus } from "../format/vocabulary.ts";
import type { Dependencies } from "./dependencies.ts";
import { NO_VALUES } from "./fields.ts";
import type { Item } from "./item.ts";

export const STATES = [
  "ready",
  "waiting",
  "deferred",
  "doing",
  "review",
  "blocked",
  "suggested",
  "done",
  "removed",
] as const;
export type State = typeof STATES[number];

export type Status = ItemStatus | "done" | "removed";

/** An item, and whether it stands in an archive. */
export interface Placed {
  item: Item;
  isArchived: boolean;
}

/** What every result says of an item that it lists. */
export interface ItemEntry {
  id: string;
  title: string;
  state: State;
}

export interface ItemState {
  state: State;
  /** Why it cannot be started. Absent exactly if it is ready. */
  obstacle?: Obstacle;
  holder?: Holder;
}

export interface Obstacle {
  /** `started` and `delivered` work is in nobody's name, so anyone may take it by its ID. */
  kind:
    | "finished"
    | "claimed"
    | "started"
    | "delivered"
    | "blocked"
    | "suggested"
    | "deferred"
    | "waiting";
  /** Completes a sentence that starts with the item's ID. */
  text: string;
  /** Set if the text only repeats the item's status or the items that it waits for. */
  isObvious?: true;
}

/** Who is at work on an item, or has finished it in a worktree that is not merged yet. */
export interface Holder {
  assignee?: string;
  /** When it was claimed, in UTC. */
  claimed?: string;
  /** Set if that is another worktree than this one. */
  worktree?: string;
}

/** What the other worktrees of the repository say about this one's items. */
export interface OtherWorktrees {
  /** The items that are claimed there, as they stand there; without `item`, finished there. */
  taken: ReadonlyMap<string, { worktree: string; item?: Item }>;
  /** The items whose claim here is a copy of one that was released there. */
  released: ReadonlySet<Item>;
}

/** All that bears on an open item's state, beyond its own text. */
export interface Surroundings {
  today: string;
  dependencies: Dependencies;
  worktrees: OtherWorktrees;
  /** Gives nothing for an item that no step cites. */
  stepsOf(id: string): StepFacts | undefined;
}

export interface StepFacts {
  /** The number of its next step, if that one is blocked. */
  blocked?: string;
  /** The number of its step on which a flow is working. */
  inFlow?: string;
  /** Whether only finished steps cite it, one of them as a whole. */
  areFinished?: boolean;
}

/** The folder after a name, as in "Ada (shed-3f2a)". */
const PLACE = / \((.*-[0-9a-f]{4})\)$/;
const READY: ItemState = { state: "ready" };

export function stateOf(placed: Placed, around: Surroundings): ItemState {
  const { item, isArchived } = placed;
  const ending = endingOf(placed);
  if (ending) return stopped(ending, "finished", isArchived ? "is archived" : "is ticked as done");
  if (isPlain(item, around)) return READY;
  const hold = holdOn(item, around);
  if (hold?.obstacle?.kind === "claimed" || hold?.obstacle?.kind === "finished") return hold;
  const hindrance = ownHindrance(item, around) ?? waiting(item, around);
  if (hold && hindrance && hindrance.state !== "blocked") {
    return { ...hindrance, state: hold.state };
  }
  if (hindrance?.state !== "blocked" && !item.work.status && around.stepsOf(item.id)?.areFinished) {
    return stopped("review", "delivered", "has only finished steps; `stepwell done` finishes it");
  }
  return hindrance ?? hold ?? READY;
}

/** A result's `status`: its state, but `todo` until work begins. */
export function statusFor(state: State): Status {
  return state === "ready" || state === "waiting" || state === "deferred" ? "todo" : state;
}

/** What an item's own text says, which is all that is known of an earlier version. */
export function writtenStatus(placed: Placed): Status {
  return endingOf(placed) ?? placed.item.status;
}

export function hasEnded(state: State | Status): boolean {
  return state === "done" || state === "removed";
}

/** Whether its own fields say that someone is at work on it. An assignee says only who should be. */
export function isTaken(item: Item): boolean {
  const { status } = item;
  return status === "doing" || status === "review" ||
    (item.value("claimed") !== undefined && item.assignee !== undefined);
}

/** The parts of an assignee such as "Ada (shed-3f2a)". One that was given by name has no place. */
export function splitAssignee(assignee: string): { name: string; place?: string } {
  return { name: assignee.replace(PLACE, ""), place: PLACE.exec(assignee)?.[1] };
}

/** Whether nothing at all bears on it, as with most items of a long list. */
function isPlain({ id, work }: Item, { dependencies, worktrees, stepsOf }: Surroundings): boolean {
  return work === NO_VALUES && dependencies.childrenOf(id).length === 0 &&
    !worktrees.taken.has(id) && !stepsOf(id);
}

function endingOf({ item, isArchived }: Placed): "done" | "removed" | undefined {
  return !item.open ? "done" : isArchived ? "removed" : undefined;
}

/** A claim here, a claim or a finish in another worktree, or a flow's work. */
function holdOn(item: Item, { worktrees, stepsOf }: Surroundings): ItemState | undefined {
  const isHeld = isTaken(item) && !worktrees.released.has(item);
  const there = worktrees.taken.get(item.id);
  // A worktree that took over or finished a claim that both have knows more than this one.
  if (there && !there.item) {
    const text = `is already finished in the worktree ${there.worktree}`;
    return { ...stopped("review", "finished", text), holder: { worktree: there.worktree } };
  }
  if (isHeld && item.assignee) return claimed(item);
  if (there) return claimed(there.item!, there.worktree);
  const inFlow = stepsOf(item.id)?.inFlow;
  if (inFlow && item.status !== "blocked") {
    const text = `is being worked on by a flow, as step ${inFlow}`;
    return { ...stopped("doing", "claimed", text), holder: { assignee: "flow" } };
  }
  return isHeld ? obvious(workState(item), "started", `has the status ${item.status}`) : undefined;
}

function claimed(item: Item, worktree?: string): ItemState {
  const { assignee } = item;
  const text = [
    "is claimed",
    assignee && `by ${assignee}`,
    worktree && `in the worktree ${worktree}`,
  ];
  return {
    ...stopped(workState(item), "claimed", text.filter(Boolean).join(" ")),
    holder: { assignee, claimed: item.value("claimed"), worktree },
  };
}

function workState({ status }: Item): State {
  return status === "todo" ? "doing" : status;
}

/** What holds an item back by itself, and so its parts as well. */
function ownHindrance(item: Item, { stepsOf, today }: Surroundings): ItemState | undefined {
  if (item.status === "blocked") return obvious("blocked", "blocked", "has the status blocked");
  if (item.status === "suggested") return obvious("suggested", "suggested", "is only suggested");
  const blocked = stepsOf(item.id)?.blocked;
  if (blocked) return stopped("blocked", "blocked", `is in the blocked step ${blocked}`);
  const until = item.get("defer") ?? today;
  return until > today ? stopped("deferred", "deferred", `is deferred until ${until}`) : undefined;
}

function waiting({ id }: Item, around: Surroundings): ItemState | undefined {
  const { dependencies } = around;
  if (dependencies.isBlocked(id)) {
    return obvious("waiting", "waiting", `waits for ${someOf(dependencies.waitsFor(id), 5)}`);
  }
  for (const ancestor of dependencies.ancestorsOf(id)) {
    const there = around.worktrees.taken.get(ancestor.id)?.item;
    const cause = ownHindrance(there ?? ancestor, around)?.obstacle;
    if (cause) {
      return stopped("waiting", "waiting", `is part of ${ancestor.id}, which ${cause.text}`);
    }
  }
  return undefined;
}

function stopped(state: State, kind: Obstacle["kind"], text: string): ItemState {
  return { state, obstacle: { kind, text } };
}

function obvious(state: State, kind: Obstacle["kind"], text: string): ItemState {
  return { state, obstacle: { kind, text, isObvious: true } };
}
