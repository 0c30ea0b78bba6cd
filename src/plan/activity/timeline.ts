/** Puts what the commits, the journal and the files say of the same events into one order. */
import { fold } from "../format/vocabulary.ts";
import { type Happening, lettersOf } from "./events.ts";

/** Something that happened to an item. */
export interface ItemEvent extends Omit<Happening, "by"> {
  /** In ISO 8601, in UTC. */
  at: string;
  actor: string;
  /** The commit that records it. Absent while it is uncommitted. */
  commit?: string;
  /** Set if only another worktree has it. */
  worktree?: string;
}

/** A commit, a write in the journal, or the edits since the last commit. */
export interface Change {
  at: string;
  /** Of a commit: when it was last amended or rebased. */
  committedAt?: string;
  actor: string;
  commit?: string;
  happenings: readonly Happening[];
  /** Set if nothing is known of the time before it, so that it only shows what was there. */
  isBeginning?: boolean;
}

/** Commits have their time to the second, and notes to the minute. */
const SECOND = 1000;
const MINUTE = 60_000;

/**
 * The events of `changes`, oldest first. A change sums up all writes since the one before, so the
 * journal's `writes` stand in for it where they can: they know each step, its time and its actor.
 * An item's last writes are left out if they left no trace, as after a switch of branch, unless
 * `isCurrent` says that the item stands as they left it.
 */
export function timelineOf(
  changes: readonly Change[],
  { writes, isCurrent }: { writes: readonly Change[]; isCurrent(id: string): boolean },
): ItemEvent[] {
  const journal = new Map<string, Written[]>();
  for (const write of writes) {
    for (const happening of write.happenings) {
      const { id, kind } = happening;
      // An ID is added twice only if its first item was thrown away.
      if (kind === "added" || !journal.has(id)) journal.set(id, []);
      journal.get(id)!.push({ key: keyOf(happening), event: eventOf(happening, write) });
    }
  }
  const events: ItemEvent[] = [];
  const signed = new Set<string>();
  for (const change of changes) {
    const firstTimes = earliestTimes(change);
    const taken = new Set<string>();
    for (const happening of change.happenings) {
      const { id, kind, at } = happening;
      const key = keyOf(happening);
      // A cherry-pick or a rebase repeats an event.
      if (taken.has(key) || (at && signed.has(`${key} ${at}`))) continue;
      const written = journal.get(id) ?? [];
      const count = 1 + indexOfWrite(written, key, change);
      for (const { key, event } of written.splice(0, count)) {
        events.push({ ...event, commit: change.commit });
        taken.add(key);
      }
      if (count > 0 || (change.isBeginning && !at)) continue;
      const event = eventOf(happening, change);
      events.push(kind === "added" ? { ...event, at: firstTimes.get(id)! } : event);
    }
    for (const happening of change.happenings) {
      if (happening.at) signed.add(`${keyOf(happening)} ${happening.at}`);
    }
  }
  for (const [id, rest] of journal) {
    if (rest.length > 0 && isCurrent(id)) events.push(...rest.map(({ event }) => event));
  }
  return inOrder(events);
}

/** Sorts by time, but keeps the order of an item's events where their times are too coarse. */
function inOrder(events: readonly ItemEvent[]): ItemEvent[] {
  const latest = new Map<string, string>();
  return events.map((event) => {
    const previous = latest.get(event.id) ?? event.at;
    const lead = Date.parse(previous) - Date.parse(event.at);
    const at = lead > 0 && lead < MINUTE ? previous : event.at;
    latest.set(event.id, at);
    return { ...event, at };
  }).sort(byTime);
}

export function byTime(a: ItemEvent, b: ItemEvent): number {
  return Number(a.at > b.at) - Number(a.at < b.at);
}

/** Whether `name` is the actor's, or some whole words of it: "ada" is Ada Lovelace, but not Adam. */
export function isBy({ actor }: ItemEvent, name: string): boolean {
  const spaced = (text: string) => ` ${fold(text).replace(/[\s@()<>,]+/g, " ").trim()} `;
  return spaced(actor).includes(spaced(name));
}

interface Written {
  key: string;
  event: ItemEvent;
}

/** The write that a change has recorded: the last one before it, or else one that it was amended with. */
function indexOfWrite(written: readonly Written[], key: string, change: Change): number {
  const { at, committedAt } = change;
  const index = written.findLastIndex((write) =>
    write.key === key && (!committedAt || write.event.at < at)
  );
  if (index >= 0 || !committedAt) return index;
  const latest = Date.parse(committedAt) + SECOND;
  return written.findIndex((write) => write.key === key && Date.parse(write.event.at) < latest);
}

function keyOf({ id, kind, at, text }: Happening): string {
  const isOneOfMany = kind === "noted" || kind === "ticked";
  return `${id} ${kind} ${kind === "started" ? at : ""} ${
    isOneOfMany ? lettersOf(text ?? "") : ""
  }`;
}

function eventOf({ id, kind, title, text, at, by }: Happening, change: Change): ItemEvent {
  const { actor, commit } = change;
  return { at: timeOf(at, change), actor: by ?? actor, id, kind, title, text, commit };
}

/** The time that the text gives, unless the change's own is the same but more exact. */
function timeOf(written: string | undefined, change: Change): string {
  if (!written || change.at.startsWith(written.replace(/Z$/, ""))) return change.at;
  // A day alone is one of the writer's calendar, which UTC's midnight may lie outside of.
  const time = new Date(written.length === 10 ? `${written}T12:00` : written);
  return Number.isNaN(time.getTime()) ? change.at : time.toISOString();
}

/** An item was added no later than anything that it says has happened to it. */
function earliestTimes(change: Change): Map<string, string> {
  const times = new Map<string, string>();
  for (const { id, at } of change.happenings) {
    const [time, known = change.at] = [timeOf(at, change), times.get(id)];
    times.set(id, time < known ? time : known);
  }
  return times;
}
