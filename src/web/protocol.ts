/** What the server and the page agree on. Both import it, so it imports only types and pure code. */
import { capitalized } from "../base/words.ts";
import type { WorkPreview } from "../operations/work/run_result.ts";
import { type State, statusFor } from "../plan/item/state.ts";
import type { Tag } from "../plan/lists/tags.ts";
import type { ItemView, RowView } from "../plan/query/item_view.ts";
import type { PhaseProgress } from "../plan/query/overview.ts";
import type { Need } from "../runner/attention/need.ts";
import type { ListedProject } from "../store/lists/projects.ts";

export const PAGES = [
  "needs",
  "board",
  "graph",
  "plan",
  "activity",
  "work",
  "flow",
  "runs",
] as const;
export type Page = typeof PAGES[number];

export function pageName(page: Page): string {
  return page === "needs" ? "Needs you" : capitalized(page);
}

export const COLUMNS = ["todo", "doing", "review", "blocked", "done"] as const;
export type Column = typeof COLUMNS[number];

export function columnOf(state: State): Column {
  const status = statusFor(state);
  return status === "removed" ? "done" : status === "suggested" ? "todo" : status;
}

/** What a change on disk concerns. */
export type Topic = "plan" | "runs" | "flow" | "projects" | "work" | "commits";

/** One line of `/api/events`. A line without topics is a heartbeat. */
export interface ChangeEvent {
  topics: Topic[];
}

/** Stands for every project that is not archived, in `?project=`. */
export const ALL_PROJECTS = "all";

export interface Project extends ListedProject {
  id: string;
  /** Whether it is on the user's list, rather than only served. */
  isListed: boolean;
  /** Set if its folder does not exist. */
  isGone?: true;
}

/** The reply of `/api/workspace`. */
export interface Workspace {
  version: string;
  /** The first is the one that the server was started in. `open` is absent if it has no plan. */
  projects: (Project & { open?: number; hasJobs?: true })[];
  /** Whether the server may run checks and agents. One that an MCP client has opened may not. */
  mayRunCommands: boolean;
  /** Why the list of projects cannot be read. */
  problem?: string;
}

type ItemFact = "id" | "title" | "priority" | "section" | "state" | "text" | "worktree";

/** An open or a finished item. */
export interface Card extends Pick<ItemView, ItemFact | "ticked" | "assignee" | "due" | "defer"> {
  project: string;
  column: Column;
  /** Why it waits or is deferred, as the end of a sentence that starts with its ID. */
  why?: string;
  tags: readonly string[];
  /** The open items that it directly waits for. */
  waitsFor: readonly string[];
  /** Whether it is open and has a Check. */
  hasCheck?: true;
}

/** The reply of `/api/board`. */
export interface Board {
  /** Open items in file order, then finished ones, the latest first. */
  cards: Card[];
  /** The items that were dropped, which no column shows. */
  removed: Pick<Card, "project" | "id" | "title" | "state">[];
  tags: Tag[];
  /** By project, the names of its pipeline's steps. */
  steps: Record<string, string[]>;
  /** The projects that could not be read, when all were asked for. */
  problems: string[];
}

/** One element of the reply of `/api/phases`, which has the active ones first. */
export interface PlannedPhase extends PhaseProgress {
  goal?: string;
  acceptance?: string;
  verification?: string;
  /** Each with the items that it cites. */
  steps: (RowView & { items: string[] })[];
  /** The steps that its scope promises and the table lacks. */
  missingSteps?: { step: string; name: string }[];
  /** Set for rows of the table that no phase's block describes. */
  hasNoBlock?: true;
}

/** One element of the reply of `/api/needs`. */
export interface ShownNeed extends Need {
  /** The commit that an approval of its work is tied to. */
  commit?: string;
  /** What accepting it takes in. */
  suggested?: { id: string; title: string; criteria: string[]; expect?: string }[];
}

/** One line of the reply of `/api/run/COMMAND`. The last has the `result`, or an `error`. */
export interface RunEvent extends Partial<ErrorReply> {
  /** Takes the place of the one before. */
  status?: string;
  output?: string;
  result?: unknown;
}

/** What `/api/run/work` gives: what a run would take, or has been started on. */
export interface RunOutline extends Pick<WorkPreview, "items" | "passedOver"> {
  facts: [label: string, words: string][];
}

/** The body of every reply that is not 200. */
export interface ErrorReply {
  error: { code: string; message: string; hint: string; data?: Record<string, unknown> };
}

/** What the server adds to the result of a write. */
export interface Receipt {
  entry: number;
  /** Tells this entry from a later one of its number. `undo` takes it as `?receipt=`. */
  receipt: string;
}

/** One element of the reply of `/api/damage`: a reason why a page may show the plan wrongly. */
export interface Damage {
  project: string;
  code: string;
  /** Relative to the plan's folder. */
  file?: string;
  line?: number;
  message: string;
  hint: string;
  /** The open item that has taken in text which seems to be another item's. */
  within?: string;
}
