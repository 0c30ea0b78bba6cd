import { claimItem } from "../../plan/edit/claims.ts";
import { surveyWorktrees } from "../../project/claims.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import { defineEdit, type Workspace } from "../plan_edit.ts";
import { commitFlags, writeParams } from "../plan_params.ts";
import { renderWrite, writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";
import { type Briefing, briefingOf, renderBriefing } from "./briefing.ts";

/** The claim, and what is needed to start. */
export type ClaimResult = WriteResult<Briefing>;

export const claimParams = {
  assignee: text("Who takes it", { placeholder: "NAME" }),
  id: optional(text("Default: the best ready item", { placeholder: "ID" })),
};

export const edit = defineEdit({
  params: claimParams,
  make: (input, { revision, elsewhere }: Pick<Workspace, "revision" | "elsewhere">) =>
    claimItem(revision, input, elsewhere()),
  factsOf: ({ item }) => ({ id: item.id }),
});

export const operation = defineOperation({
  summary: "Take the best ready item, or a given one, so that nobody else does.",
  details: "It sets Status, Assignee and Claimed. No two claims get the same item, not even from " +
    "different worktrees of one repository. An item assigned to someone else is passed over. " +
    "With nothing ready it says why and exits with 1.",
  examples: [
    "stepwell claim --assignee agent-1 --apply",
    "stepwell claim H5 --assignee agent-2 -y",
  ],
  effect: "write",
  positionals: ["id"],
  params: { ...edit.params, ...writeParams, ...commitFlags },

  async run(input, context): Promise<ClaimResult> {
    requirePlan(context.planRoot);
    const survey = await surveyWorktrees(context.planRoot);
    const isShort = !context.rendersText && (input.detail ?? context.detail) !== "diff";
    return await runWrite(input, context, (revision, siblings) => {
      const { plan } = revision;
      const claimed = edit.make(input, { revision, elsewhere: () => survey(plan, siblings) });
      const { id, assignee } = claimed.item;
      return {
        facts: briefingOf(claimed, { plan, isShort }),
        summary: `claim ${id}`,
        outcomes: [`Claimed ${id} for ${assignee}`],
      };
    });
  },

  ...writeView,
  render: (result: ClaimResult, style) =>
    renderWrite(result, style) + (result.applied ? `\n\n${renderBriefing(result, style)}` : ""),
});
