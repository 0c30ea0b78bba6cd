/** The words that people and tools use for a task's state and priority. */
import { fold, type PriorityIcon } from "../../plan/format/vocabulary.ts";
import type { ItemState } from "./source.ts";

const STATES = meanings<ItemState>({
  todo: "todo, to dos, open, pending, new, backlog, planned, ready, not started, not done, " +
    "proposed, offen, 待办, 未开始",
  doing: "doing, in progress, work in progress, wip, started, ongoing, partial, in arbeit, 进行中",
  review: "review, in review, under review, needs review, code review, in prüfung",
  blocked: "blocked, on hold, waiting, paused, deferred, postponed, parked, icebox, blockiert",
  done: "done, complete, completed, finished, closed, resolved, fixed, shipped, released, " +
    "delivered, implemented, merged, erledigt, fertig, abgeschlossen, 完成, 已完成",
  dropped: "cancelled, canceled, won't do, won't fix, will not do, will not fix, not doing, " +
    "not planned, dropped, rejected, declined, abandoned, discarded, obsolete, superseded, " +
    "duplicate, invalid, skipped, out of scope, verworfen",
});

const PRIORITIES = meanings<PriorityIcon>({
  "🔴": "critical, urgent, asap, highest, p0, 0, kritisch, dringend",
  "🟠": "high, important, must have, top, p1, 1, hoch",
  "🟡": "medium, normal, should have, p2, 2, mittel",
  "🟢": "low, lower, lowest, nice to have, could have, not urgent, not as urgent, less urgent, " +
    "p3, p4, p5, 3, 4, 5, niedrig",
});

/** "Won't Fix", "wont_fix" and "WONTFIX ❌" are one word. */
export function usualState(word: string): ItemState | undefined {
  return STATES.get(lettersOf(word));
}

/** Reads "High", "priority: high" and "P1". A number alone is no priority. */
export function usualPriority(words: string): PriorityIcon | undefined {
  const letters = lettersOf(words);
  return /^\d+$/.test(letters)
    ? undefined
    : PRIORITIES.get(letters.replace(/priority|priorität|prio|优先级/, ""));
}

export function lettersOf(text: string): string {
  return fold(text).replace(/[^\p{L}\p{N}]/gu, "");
}

/** Turns lists of words into a table of what each means, by its letters. */
export function meanings<T extends string>(lists: Partial<Record<T, string>>): Map<string, T> {
  return new Map(
    Object.entries(lists).flatMap(([meaning, list]) =>
      (list as string).split(",").map((word) => [lettersOf(word), meaning as T])
    ),
  );
}
