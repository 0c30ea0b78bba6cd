/** Items, rows and phases as results give them. */
import { unknownItem } from "../../base/error.ts";
import { joinLines } from "../../markdown/lines.ts";
import type { Priority, StepStatus } from "../format/vocabulary.ts";
import type { Criterion, Note, Place } from "../item/body_parts.ts";
import type { Dependencies } from "../item/dependencies.ts";
import { type Verdict, verdictOfItem } from "../item/ending.ts";
import { byTrackingKey, type Tracking, type TrackingKey } from "../item/field_table.ts";
import { pathsIn } from "../item/fields.ts";
import { type Item, tickedOf, type Unit } from "../item/item.ts";
import type { Signature } from "../item/signature.ts";
import { hasEnded, type ItemState, type State, type Status, statusFor } from "../item/state.ts";
import type { Phase } from "../progress/phase.ts";
import type { Row } from "../progress/progress.ts";
import type { Damaged } from "../validate/damage.ts";
import { type Readiness, type Reading, stateOfId } from "./readiness.ts";

/** Lines from 1, both included. */
interface Span {
  start: number;
  end: number;
}

/** A backlog item. Fields that it does not have are left out. */
export interface ItemView extends Omit<Tracking, "status"> {
  id: string;
  title: string;
  priority: Priority;
  section: string;
  state: State;
  /** Why it is not ready, as the end of a sentence that starts with its ID. */
  why?: string;
  /** The other worktree in which it is held or finished. `assignee` is then the one there. */
  worktree?: string;
  open: boolean;
  /** Its body. */
  text: string;
  span: Span;
  /** Its heading and body as they stand in the file. */
  raw?: string;
  location?: string;
  /** The paths in `location`. */
  files: string[];
  dependsOn: readonly string[];
  /** The open items that it waits for, however indirectly, the nearest first. */
  blockedBy: string[];
  /** Whether `state` is `ready`. */
  ready: boolean;
  /** `state`, but `todo` until work begins. */
  status: Status;
  /** When it was claimed, in UTC. */
  claimed?: string;
  children?: readonly string[];
  /** How many of its criteria are ticked, such as `2/3`. */
  ticked?: string;
  criteria: CriterionView[];
  /** The oldest first. */
  notes: NoteView[];
  /** When and by whom it was finished. */
  finished?: Signature;
  /** What was shown of it, if it is done. */
  verdict?: Verdict;
}

export type CriterionView = Omit<Criterion, keyof Place>;
export type NoteView = Omit<Note, keyof Place>;

/** An archived item. It was removed rather than done if it is still `open`. */
export interface ArchiveItemView extends ItemView {
  doneLine: string;
}

/** All that the plan holds under one ID. */
export interface ShownItem extends Damaged {
  id: string;
  state: State;
  /** In `BACKLOG.md`. */
  item?: ItemView;
  /** In a Done Index. */
  done?: { id: string; summary: string; sha?: string; line: number };
  archive?: ArchiveItemView;
}

export interface RowView {
  step: string;
  name: string;
  status: StepStatus;
}

export interface PhaseView {
  name: string;
  title: string;
  goal: string;
  acceptance: string;
  scope: string[];
  span: Span;
  raw: string;
  verification?: string;
  completedOn?: string;
}

interface Surroundings {
  dependencies: Dependencies;
  isArchived: boolean;
  blockerLimit: number;
  state(): ItemState;
}

type Readers = { [K in keyof ItemView]-?: (item: Item, around: Surroundings) => ItemView[K] };

const READERS: Readers = {
  id: (item) => item.id,
  title: (item) => item.title,
  priority: (item) => item.priority,
  section: (item) => item.section?.title ?? "",
  state: (_, { state }) => state().state,
  why: (_, { state, isArchived }) => isArchived ? undefined : state().obstacle?.text,
  worktree: (_, { state }) => state().holder?.worktree,
  open: (item) => item.open,
  text: (item) => item.text,
  span: spanOf,
  raw: (item) => item.raw,
  location: (item) => item.value("location"),
  files: (item) => pathsIn(item.value("location") ?? ""),
  ...byTrackingKey((key) => (item: Item) => unlessEmpty(item.get(key))) as Pick<
    Readers,
    Exclude<TrackingKey, "status">
  >,
  status: (_, { state }) => statusFor(state().state),
  assignee: (item, { state }) =>
    state().holder?.worktree && state().holder!.assignee || item.assignee,
  dependsOn: (item) => item.dependsOn,
  claimed: (item) => item.value("claimed"),
  blockedBy: (item, { dependencies, state, blockerLimit }) =>
    hasEnded(state().state) ? [] : dependencies.blockedBy(item.id, blockerLimit),
  ready: (_, { state }) => state().state === "ready",
  children: (item, { dependencies }) => unlessEmpty(dependencies.childrenOf(item.id)),
  ticked: tickedOf,
  criteria: criteriaOf,
  notes: notesOf,
  finished: (item) => item.finished,
  verdict: verdictOfItem,
};

type ItemField = keyof ItemView;
/** What a list can show of an item. */
export const LIST_FIELDS = Object.keys(READERS).filter((key) => key !== "raw") as ItemField[];

interface ViewOptions<K> {
  fields: readonly K[];
  isArchived?: boolean;
  /** The most IDs in `blockedBy`. */
  blockerLimit?: number;
}

/** Works out the named fields of an item, and no others. */
export function pickFields<K extends ItemField>(
  item: Item,
  readiness: Readiness,
  { fields, isArchived = false, blockerLimit = Infinity }: ViewOptions<K>,
): Pick<ItemView, K> {
  let known: ItemState | undefined;
  const state = () => known ??= readiness.stateOf(item, { isArchived });
  const around = { dependencies: readiness.dependencies, isArchived, blockerLimit, state };
  const view: Record<string, unknown> = {};
  for (const field of fields) {
    const value = READERS[field](item, around);
    if (value !== undefined) view[field] = value;
  }
  return view as Pick<ItemView, K>;
}

export function showItem(reading: Reading, id: string): ShownItem {
  const { plan, readiness } = reading;
  const item = plan.items.get(id);
  const entry = plan.indexFiles.flatMap(({ backlog }) => backlog.entries)
    .find((one) => one.id === id && !one.removed);
  const archived = plan.findArchived(id);
  if (!item && !entry && !archived) throw unknownItem(id, plan);
  const fields = [...LIST_FIELDS, "raw" as const];
  return {
    id,
    state: stateOfId(reading, id).state,
    item: item && pickFields(item, readiness, { fields }),
    done: entry && { id, summary: entry.summary, sha: entry.sha, line: entry.line },
    archive: archived && {
      ...pickFields(archived, readiness, { fields, isArchived: true }),
      doneLine: archived.value("done") ?? "",
    },
  };
}

export function criteriaOf({ criteria }: Item): CriterionView[] {
  return criteria.map(({ number, text, done }) => ({ number, text, done }));
}

export function notesOf({ notes }: Item): NoteView[] {
  return notes.map(({ at, author, text, kind }) => ({ at, author, text, ...kind && { kind } }));
}

export function rowView({ step, name, status }: Row): RowView {
  return { step, name, status };
}

export function phaseView(phase: Phase): PhaseView {
  const { name, title, completedOn, texts: { goal = "", acceptance = "", verification } } = phase;
  const scope = phase.scope.map(({ text }) => text);
  const [span, raw] = [spanOf(phase), joinLines(phase.block)];
  return { name, title, goal, acceptance, scope, span, raw, verification, completedOn };
}

function spanOf({ line, block }: Unit): Span {
  return { start: line, end: line + block.length - 1 };
}

export function unlessEmpty<T extends string | readonly unknown[]>(
  value: T | undefined,
): T | undefined {
  return value?.length ? value : undefined;
}
