/** The operations that a batch can hold: their parameters, and the edits that each makes. */
import { addItem } from "../../plan/edit/add_item.ts";
import { claimItem, releaseItem } from "../../plan/edit/claims.ts";
import { planPhase } from "../../plan/edit/plan_phase.ts";
import { archiveItem, removeItem } from "../../plan/edit/retire_item.ts";
import type { Revision } from "../../plan/edit/revision.ts";
import { updateItem } from "../../plan/edit/update_item.ts";
import { updateProgress } from "../../plan/edit/update_progress.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Elsewhere } from "../../plan/query/readiness.ts";
import { claimParams } from "../claims/claim.ts";
import { releaseParams } from "../claims/release.ts";
import { type InputOf, optional, type Params, text } from "../params.ts";
import { operation as add } from "../plan/add.ts";
import { phaseParams } from "../plan/plan_phase.ts";
import { progressParams } from "../plan/progress_update.ts";
import { itemUpdate, updateParams } from "../plan/update.ts";
import { itemId, trackingParams } from "../plan_params.ts";

/** What the operations of one batch share. */
export interface Workspace {
  revision: Revision;
  elsewhere(): Elsewhere;
  /** The items that were released, as they were before. */
  released: Item[];
}

/** What one operation of a batch concerned. */
export interface StepFacts {
  id?: string;
  phase?: string;
  steps?: string[];
  /** Whether it archived the phase. */
  completedPhase?: boolean;
}

export interface BatchStep<S extends Params = Params> {
  /** The MCP tool that does the same. */
  tool?: string;
  params: S;
  plan(input: InputOf<S>, workspace: Workspace): StepFacts;
}

function step<S extends Params>(definition: BatchStep<S>): BatchStep {
  return definition;
}

const { title, priority, section, id, text: body } = add.params;
const retireParams = { id: itemId, note: optional(text("")) };

export const BATCH_STEPS: Record<string, BatchStep> = {
  "add": step({
    tool: "backlog_add",
    params: {
      title,
      priority,
      section,
      id,
      text: body,
      ...trackingParams,
      ref: optional(text("")),
    },
    plan: (input, { revision }) => ({ id: addItem(revision, input).id }),
  }),
  "update": step({
    tool: "backlog_update",
    params: updateParams,
    plan: (input, { revision }) => ({ id: updateItem(revision, itemUpdate(input)).id }),
  }),
  "archive": step({
    tool: "archive_item",
    params: retireParams,
    plan: (input, { revision }) => ({ id: archiveItem(revision, input).id }),
  }),
  "remove": step({
    tool: "backlog_remove",
    params: retireParams,
    plan: (input, { revision }) => ({ id: removeItem(revision, input).id }),
  }),
  "plan-phase": step({
    tool: "progress_plan_phase",
    params: phaseParams,
    plan: (input, { revision }) => ({
      phase: planPhase(revision, input).name,
      steps: input.steps.map(({ step }) => step.trim()),
    }),
  }),
  "progress-update": step({
    tool: "progress_update",
    params: progressParams,
    plan(input, { revision }) {
      const steps = input.step;
      const { phaseName, completedPhase } = updateProgress(revision, { ...input, steps });
      return { phase: phaseName, steps, completedPhase };
    },
  }),
  "claim": step({
    tool: "backlog_claim",
    params: claimParams,
    plan: (input, { revision, elsewhere }) => ({
      id: claimItem(revision, input, elsewhere()).item.id,
    }),
  }),
  "release": step({
    params: releaseParams,
    plan(input, { revision, elsewhere, released }) {
      released.push(releaseItem(revision, input, elsewhere()));
      return { id: input.id };
    },
  }),
};
