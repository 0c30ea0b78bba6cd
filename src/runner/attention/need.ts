import type { State } from "../../plan/item/state.ts";

/** Something that will not move until a person acts. */
export interface Need {
  kind: NeedKind;
  /** Absent if it is about no single item. */
  id?: string;
  title?: string;
  state?: State;
  /** The items of a merged branch, which can be archived together. */
  ids?: string[];
  /** The branch of `--onto` that waits to be merged. */
  branch?: string;
  /** Why it needs a person. Of a question, the question itself. It may be an agent's text. */
  reason: string;
  /** The command that settles it. `"…"` stands for the person's own words. */
  command: string;
  /** The command that settles it the other way. */
  otherwise?: string;
  /** The command that shows more about it. */
  see?: string;
}

/** In the order of the list: what holds up everything, then what holds up one item. */
export const NEED_KINDS = [
  "redTrunk",
  "deadRunner",
  "question",
  "parked",
  "waiting",
  "proposed",
  "unlanded",
  "blocked",
  "suggestion",
] as const;
export type NeedKind = typeof NEED_KINDS[number];
