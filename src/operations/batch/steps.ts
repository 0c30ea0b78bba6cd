/** The operations that a batch can hold. Each brings its own parameters and makes its own edits. */
import { edit as claim } from "../claims/claim.ts";
import { edit as note } from "../claims/note.ts";
import { edit as release } from "../claims/release.ts";
import { optional, text } from "../params.ts";
import { edit as add } from "../plan/add.ts";
import { edit as archive } from "../plan/archive.ts";
import { edit as planPhase } from "../plan/plan_phase.ts";
import { edit as progressUpdate } from "../plan/progress_update.ts";
import { edit as remove } from "../plan/remove.ts";
import { edit as update } from "../plan/update.ts";
import type { PlanEdit } from "../plan_edit.ts";

export interface BatchStep extends PlanEdit {
  /** The MCP tool that does the same, whose name serves as `op` too. */
  tool?: string;
}

export const BATCH_STEPS: Record<string, BatchStep> = {
  "add": { ...add, params: { ...add.params, ref: optional(text("")) }, tool: "backlog_add" },
  "update": { ...update, tool: "backlog_update" },
  "note": { ...note, tool: "backlog_note" },
  "archive": { ...archive, tool: "archive_item" },
  "remove": { ...remove, tool: "backlog_remove" },
  "plan-phase": { ...planPhase, tool: "progress_plan_phase" },
  "progress-update": { ...progressUpdate, tool: "progress_update" },
  "claim": { ...claim, tool: "backlog_claim" },
  "release": release,
};
