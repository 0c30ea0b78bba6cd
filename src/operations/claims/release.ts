import { releaseItem } from "../../plan/edit/claims.ts";
import type { Item } from "../../plan/item/item.ts";
import { recordReleases, surveyWorktrees } from "../../project/claims.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import { commitFlags, itemId, writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

/** The item that was given back. */
export type ReleaseResult = WriteResult<{ id: string }>;

export const releaseParams = {
  id: itemId,
  assignee: optional(text("Refuse if another has it", { placeholder: "NAME" })),
};

export const operation = defineOperation({
  summary: "Give a claimed item back.",
  details: "It clears Status, Assignee and Claimed; a blocked item stays blocked.",
  examples: ["stepwell release H5 --apply"],
  effect: "write",
  positionals: ["id"],
  params: { ...releaseParams, ...writeParams, ...commitFlags },

  async run(input, context): Promise<ReleaseResult> {
    requirePlan(context.planRoot);
    const elsewhere = await surveyWorktrees(context.planRoot);
    let released: Item | undefined;
    const result = await runWrite(input, context, (revision, siblings) => {
      const { id } = released = releaseItem(revision, input, elsewhere(revision.plan, siblings));
      return { facts: { id }, summary: `release ${id}`, outcomes: [`Released ${id}`] };
    });
    if (result.applied) await recordReleases(context.planRoot, [released!]);
    return result;
  },

  ...writeView,
});
