import { StepwellError, unknownIdHint } from "../../base/error.ts";
import type { Plan } from "../../plan/plan.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { type ArchiveItemView, archiveItemView, type ItemView, itemView } from "../item_view.ts";
import { defineOperation } from "../operation.ts";
import { itemId } from "../plan_params.ts";

/** All that the plan holds under one ID. */
export interface ShownItem {
  id: string;
  /** In `BACKLOG.md`. */
  item?: ItemView;
  /** In a Done Index. */
  done?: { id: string; summary: string; sha?: string; line: number };
  archive?: ArchiveItemView;
}

export const operation = defineOperation({
  summary: "Show one item, open or archived.",
  examples: [],
  effect: "read",
  params: { id: itemId },
  run: async ({ id }, { planRoot }): Promise<ShownItem> => showItem(await loadPlan(planRoot), id),
});

export function showItem(plan: Plan, id: string): ShownItem {
  const item = plan.items.get(id);
  const entry = plan.indexFiles.flatMap(({ backlog }) => backlog.entries).find((one) =>
    one.id === id && !one.removed
  );
  const archived = plan.findArchived(id);
  if (!item && !entry && !archived) {
    throw new StepwellError("UNKNOWN_ITEM", `unknown item id: ${id}`, {
      hint: unknownIdHint(id, (other) => plan.knows(other)),
    });
  }
  return {
    id,
    item: item && itemView(item, plan),
    done: entry && { id, summary: entry.summary, sha: entry.sha, line: entry.line },
    archive: archived && archiveItemView(archived, plan),
  };
}
