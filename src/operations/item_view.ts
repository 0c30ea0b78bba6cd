/** Items, rows and phases as results give them. */
import type { ItemStatus, Priority, StepStatus } from "../plan/format/vocabulary.ts";
import { byTrackingKey, type Tracking, type TrackingKey } from "../plan/item/field_table.ts";
import { pathsIn } from "../plan/item/fields.ts";
import type { Item, Unit } from "../plan/item/item.ts";
import { dependenciesOf, type Plan } from "../plan/plan.ts";
import { type Phase, phaseText } from "../plan/progress/phase.ts";
import type { Row } from "../plan/progress/progress.ts";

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
}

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
  plan: Plan;
  isArchived: boolean;
  blockerLimit: number;
}

type Readers = { [K in keyof ItemView]-?: (item: Item, around: Surroundings) => ItemView[K] };

const TRACKED = byTrackingKey((key) => (item: Item) => {
  const value = item.get(key);
  return value?.length ? value : undefined;
}) as Pick<Readers, TrackingKey>;
const { dependsOn: _dependsOn, status: _status, assignee, due, tags, parent, ...OTHER_TRACKED } =
  TRACKED;

const READERS: Readers = {
  id: (item) => item.id,
  title: (item) => item.title,
  priority: (item) => item.priority,
  section: (item) => item.section?.title ?? "",
  open: (item) => item.open,
  text: (item) => item.text,
  span: spanOf,
  raw: (item) => item.raw,
  location: (item) => item.value("location"),
  files: (item) => pathsIn(item.value("location") ?? ""),
  dependsOn: (item) => item.dependsOn,
  blockedBy: (item, { plan, isArchived, blockerLimit }) =>
    isArchived ? [] : dependenciesOf(plan).blockedBy(item.id, blockerLimit),
  ready: (item, { plan, isArchived }) => !isArchived && !dependenciesOf(plan).isBlocked(item.id),
  status: (item, { isArchived }) => isArchived ? undefined : item.status,
  assignee,
  claimed: (item) => item.value("claimed"),
  due,
  tags,
  parent,
  children: (item, { plan }) => unlessEmpty(dependenciesOf(plan).childrenOf(item.id)),
  ...OTHER_TRACKED,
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
  plan: Plan,
  { fields, isArchived = false, blockerLimit = Infinity }: ViewOptions<K>,
): Pick<ItemView, K> {
  const around = { plan, isArchived, blockerLimit };
  const view: Record<string, unknown> = {};
  for (const field of fields) {
    const value = READERS[field](item, around);
    if (value !== undefined) view[field] = value;
  }
  return view as Pick<ItemView, K>;
}

export function itemView(item: Item, plan: Plan): ItemView {
  return pickFields(item, plan, { fields: [...LIST_FIELDS, "raw"] });
}

export function archiveItemView(item: Item, plan: Plan): ArchiveItemView {
  const view = pickFields(item, plan, { fields: [...LIST_FIELDS, "raw"], isArchived: true });
  return { ...view, doneLine: item.value("done") ?? "" };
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

function unlessEmpty<T>(values: readonly T[]): readonly T[] | undefined {
  return values.length > 0 ? values : undefined;
}
