/** Items, rows and phases as results give them. */
import type { ItemStatus, Priority, StepStatus } from "../plan/format/vocabulary.ts";
import type { Criterion, Note, Place } from "../plan/item/body_parts.ts";
import type { Dependencies } from "../plan/item/dependencies.ts";
import { byTrackingKey, type Tracking, type TrackingKey } from "../plan/item/field_table.ts";
import { pathsIn } from "../plan/item/fields.ts";
import type { Item, Unit } from "../plan/item/item.ts";
import type { Signature } from "../plan/item/signature.ts";
import type { ItemState, State } from "../plan/item/state.ts";
import { type Phase, phaseText } from "../plan/progress/phase.ts";
import type { Row } from "../plan/progress/progress.ts";
import type { Readiness } from "../plan/query/readiness.ts";

/** Lines from 1, both included. */
export interface Span {
  start: number;
  end: number;
}

/** A backlog item. Fields that it does not have are left out. */
export interface ItemView extends Tracking {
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
  /** Whether it waits for nothing. */
  ready: boolean;
  /** Absent once it is archived. */
  status?: ItemStatus;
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
}

export type CriterionView = Omit<Criterion, keyof Place>;
export type NoteView = Omit<Note, keyof Place>;

/** An archived item. It was removed rather than done if it is still `open`. */
export interface ArchiveItemView extends ItemView {
  doneLine: string;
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
    TrackingKey
  >,
  status: (item, { isArchived }) => isArchived ? undefined : item.status,
  assignee: (item, { state }) =>
    state().holder?.worktree && state().holder!.assignee || item.assignee,
  dependsOn: (item) => item.dependsOn,
  claimed: (item) => item.value("claimed"),
  blockedBy: (item, { dependencies, isArchived, blockerLimit }) =>
    isArchived ? [] : dependencies.blockedBy(item.id, blockerLimit),
  ready: (item, { dependencies, isArchived }) => !isArchived && !dependencies.isBlocked(item.id),
  children: (item, { dependencies }) => unlessEmpty(dependencies.childrenOf(item.id)),
  ticked: tickedOf,
  criteria: criteriaOf,
  notes: notesOf,
  finished: (item) => item.finished,
};

export type ItemField = keyof ItemView;
/** What a list can show of an item. */
export const LIST_FIELDS = Object.keys(READERS).filter((key) => key !== "raw") as ItemField[];

export interface ViewOptions<K> {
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

export function itemView(item: Item, readiness: Readiness): ItemView {
  return pickFields(item, readiness, { fields: [...LIST_FIELDS, "raw"] });
}

export function archiveItemView(item: Item, readiness: Readiness): ArchiveItemView {
  const view = pickFields(item, readiness, { fields: [...LIST_FIELDS, "raw"], isArchived: true });
  return { ...view, doneLine: item.value("done") ?? "" };
}

export function criteriaOf({ criteria }: Item): CriterionView[] {
  return criteria.map(({ number, text, done }) => ({ number, text, done }));
}

export function notesOf({ notes }: Item): NoteView[] {
  return notes.map(({ at, author, text }) => ({ at, author, text }));
}

export function tickedOf({ criteria }: Item): string | undefined {
  const done = criteria.filter(({ done }) => done);
  return criteria.length > 0 ? `${done.length}/${criteria.length}` : undefined;
}

export function rowView({ step, name, status }: Row): RowView {
  return { step, name, status };
}

export function phaseView(phase: Phase): PhaseView {
  const { name, title, completedOn, texts: { goal = "", acceptance = "", verification } } = phase;
  const scope = phase.scope.map(({ text }) => text);
  const [span, raw] = [spanOf(phase), phaseText(phase)];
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
