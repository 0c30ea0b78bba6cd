/**
 * The order in which work lands. This module only decides; `live_queue.ts` has the effects.
 *
 * A candidate is an item's work on top of the trunk and of the candidates ahead of it. All are
 * checked at once, and each lands when it and those ahead have passed. One that fails is passed
 * over, and those behind are built again without it. Its failure counts only once all that it was
 * built on has landed.
 *
 * The work of other machines stands in the same line. It is built on here, and checked and landed
 * there.
 */

export interface Queue {
  /** A commit with the trunk's code. */
  trunk: string;
  entries: readonly Entry[];
  /** How many candidates may be under way. It narrows after a failure, and widens after a landing. */
  window: number;
}

export interface Entry {
  id: string;
  candidate?: {
    on: string;
    /** Absent if the work conflicts with what it is put on. */
    commit?: string;
    result?: "passed" | "failedOnce" | "failed";
  };
  /** Whether its verdict is known to be enough. That is asked once, whatever it is put on. */
  isJudged?: boolean;
  /** How often others have moved the trunk while it was the first in line. */
  losses: number;
  /** Set for another machine's. With `unseen`, its work is not at hand, and those behind it wait. */
  foreign?: "seen" | "unseen";
}

export type QueueEvent =
  | { type: "joined" | "judged" | "landed" | "left" | "rejected" | "outdated"; id: string }
  | { type: "built"; id: string; on: string; commit?: string }
  | { type: "checked"; id: string; commit: string; hasPassed: boolean }
  | { type: "moved"; trunk: string }
  /** The whole line, with the entries of other machines. */
  | { type: "ordered"; line: readonly Pick<Entry, "id" | "foreign">[] };

/** What an entry is to do now. With the last three it leaves the queue. */
export type QueueStep =
  | { type: "wait" }
  /** Its own candidate, or that of another machine's work ahead of it. */
  | { type: "build"; id: string; on: string }
  | { type: "check" | "recheck" | "judge" | "land"; commit: string }
  | { type: "fail"; commit: string }
  | { type: "conflict" }
  | { type: "starve" };

export const MAX_LOSSES = 5;
const WINDOW = { first: 16, narrowest: 2, widest: 64 };
const WAIT: QueueStep = { type: "wait" };

export function emptyQueue(trunk: string): Queue {
  return { trunk, entries: [], window: WINDOW.first };
}

export function nextStep({ trunk, entries, window }: Queue, id: string): QueueStep {
  let on = trunk;
  let ahead = 0;
  let isAheadInDoubt = false;
  for (const entry of entries) {
    const { candidate } = entry;
    if (entry.id === id) {
      if (entry.losses >= MAX_LOSSES) return { type: "starve" };
      if (ahead >= window) return WAIT;
      if (candidate?.on !== on) return { type: "build", id, on };
      const step = stepOf(entry);
      const needsTurn = ["land", "fail", "conflict"].includes(step.type);
      return (needsTurn && ahead > 0) || (step.type === "recheck" && isAheadInDoubt) ? WAIT : step;
    }
    if (entry.foreign === "unseen") return WAIT;
    if (candidate?.on !== on) return entry.foreign ? { type: "build", id: entry.id, on } : WAIT;
    if (!candidate.commit || candidate.result === "failed") continue;
    on = candidate.commit;
    ahead++;
    isAheadInDoubt ||= candidate.result === "failedOnce";
  }
  return WAIT;
}

export function afterEvent(queue: Queue, event: QueueEvent): Queue {
  const { entries, window } = queue;
  if (event.type === "moved") {
    const lost = entries.map((entry, at) =>
      at > 0 ? entry : { ...entry, losses: entry.losses + 1 }
    );
    return { ...queue, trunk: event.trunk, entries: lost };
  }
  if (event.type === "ordered") {
    const known = new Map(entries.map((entry) => [entry.id, entry]));
    const ordered = event.line.map((place) => ({ losses: 0, ...known.get(place.id), ...place }));
    return { ...queue, entries: ordered };
  }
  const others = entries.filter(({ id }) => id !== event.id);
  const candidate = entries.find(({ id }) => id === event.id)?.candidate;
  const changed = (change: Partial<Entry>): Queue => ({
    ...queue,
    entries: entries.map((entry) => entry.id === event.id ? { ...entry, ...change } : entry),
  });
  switch (event.type) {
    case "joined":
      return { ...queue, entries: [...others, { id: event.id, losses: 0 }] };
    case "built":
      return changed({ candidate: { on: event.on, commit: event.commit } });
    case "checked": {
      if (!candidate || candidate.commit !== event.commit) return queue;
      const failure = candidate.result === "failedOnce" ? "failed" : "failedOnce";
      return changed({ candidate: { ...candidate, result: event.hasPassed ? "passed" : failure } });
    }
    case "outdated":
      return changed({ candidate: candidate && { ...candidate, result: undefined } });
    case "judged":
      return changed({ isJudged: true });
    case "landed":
      return {
        trunk: candidate!.commit!,
        entries: others,
        window: Math.min(window + 1, WINDOW.widest),
      };
    case "rejected":
      return { ...queue, entries: others, window: Math.max(window >> 1, WINDOW.narrowest) };
    case "left":
      return { ...queue, entries: others };
  }
}

function stepOf({ candidate, isJudged }: Entry): QueueStep {
  const { commit, result } = candidate!;
  if (!commit) return { type: "conflict" };
  if (result === "passed") return { type: isJudged ? "land" : "judge", commit };
  if (result === "failed") return { type: "fail", commit };
  return { type: result ? "recheck" : "check", commit };
}
