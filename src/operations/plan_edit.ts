/** The part of a writing operation that `batch` can hold as well. */
import type { Actor } from "../plan/edit/claims.ts";
import type { Revision } from "../plan/edit/revision.ts";
import type { Item } from "../plan/item/item.ts";
import type { Elsewhere } from "../plan/query/readiness.ts";
import type { Planner } from "../project/write.ts";
import type { InputOf, Params } from "./params.ts";

/** What the edits of one write share. */
export interface Workspace {
  revision: Revision;
  elsewhere(): Elsewhere;
  /** The items that were released, as they were before. */
  released: Item[];
  /** Who is calling, unless an edit names someone. */
  actor: Actor;
  /** Whether empty values may be placeholders that the caller meant nothing by. */
  mayFillPlaceholders?: boolean;
}

/** What one edit concerned. */
export interface EditFacts {
  id?: string;
  phase?: string;
  steps?: string[];
  /** Whether it archived the phase. */
  completedPhase?: boolean;
}

export interface PlanEdit<S extends Params = Params, Made = unknown, Needs = Workspace> {
  /** What says what to change, as opposed to how to write it. */
  params: S;
  make(input: InputOf<S>, workspace: Needs): Made;
  /** For an edit that makes anything other than an item. */
  factsOf?(made: Made, input: InputOf<S>): EditFacts;
}

/** Infers an edit's types. One that needs more than the revision annotates its `workspace`. */
export function defineEdit<S extends Params, Made, Needs = Pick<Workspace, "revision">>(
  edit: PlanEdit<S, Made, Needs>,
): PlanEdit<S, Made, Needs> {
  return edit;
}

interface Retirement {
  edit: { make(input: { id: string; note?: string }, needs: { revision: Revision }): Item };
  verb: string;
  outcome(item: Item): string;
}

/** The planner of `archive` and `remove`, which take one item or several out of the backlog. */
export function retiring(
  { id, ids: more = [], note }: { id: string; ids?: string[]; note?: string },
  { edit, verb, outcome }: Retirement,
): Planner<{ id: string; ids?: string[] }> {
  const ids = [...new Set([id, ...more])];
  return (revision) => ({
    facts: { id, ids: ids.length > 1 ? ids : undefined },
    previewFacts: { note: note?.trim() || undefined },
    summary: `${verb} ${ids.join(", ")}`,
    outcomes: ids.map((id) => outcome(edit.make({ id, note }, { revision }))),
    subjects: ids,
  });
}
