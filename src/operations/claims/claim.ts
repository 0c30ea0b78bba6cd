import { actorNamed, claimItem, type ClaimRequest } from "../../plan/edit/claims.ts";
import { actorOf } from "../../project/actor.ts";
import { surveyClaims } from "../../project/claims.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";
import { type InputOf, optional, text } from "../params.ts";
import { defineEdit, type Workspace } from "../plan_edit.ts";
import { commitFlags, offline, writeParams, you } from "../plan_params.ts";
import { filterOf, readyFilters } from "../query/filter_params.ts";
import { renderWrite, writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";
import { type Briefing, briefingOf, renderBriefing } from "./briefing.ts";

/** The claim, and what is needed to start. */
export type ClaimResult = WriteResult<Briefing>;

export const claimParams = {
  assignee: you,
  id: optional(text("Default: the best ready item", { placeholder: "ID" })),
  ...readyFilters,
};

export const edit = defineEdit({
  params: claimParams,
  make: (input, { revision, elsewhere, actor }: Omit<Workspace, "released">) =>
    claimItem(revision, claimRequest(input, { revision, actor }), elsewhere()),
  factsOf: ({ item }) => ({ id: item.id }),
});

export const operation = defineOperation({
  summary: "Take the best ready item, or a given one, so that nobody else does.",
  details: "It sets Status, Assignee and Claimed. No two claims get the same item, not even from " +
    "different worktrees of one repository. An item assigned to someone else is passed over. " +
    "With nothing ready it says why and exits with 1. `start` also resumes the item that you hold.",
  examples: [
    "stepwell claim --assignee agent-1 --apply",
    "stepwell claim H5 --assignee agent-2 -y",
  ],
  effect: "write",
  positionals: ["id"],
  params: { ...edit.params, offline, ...writeParams, ...commitFlags },

  async run(input, context): Promise<ClaimResult> {
    requirePlan(context.planRoot);
    const [survey, actor] = await Promise.all([surveyClaims(context), actorOf(context, input)]);
    const isShort = !context.rendersText && (input.detail ?? context.detail) !== "diff";
    return await runWrite(input, context, (revision, siblings) => {
      const { plan } = revision;
      const claimed = edit.make(input, {
        revision,
        actor,
        elsewhere: () => survey(plan, siblings),
      });
      const briefing = briefingOf(claimed, { plan, room: isShort ? "short" : "full" });
      const { id, assignee } = briefing;
      return {
        facts: briefing,
        summary: `claim ${id}`,
        actor: actor.name,
        outcomes: [
          claimed.resumed ? `${assignee} holds ${id} already` : `Claimed ${id} for ${assignee}`,
        ],
      };
    });
  },

  ...writeView,
  render: (result: ClaimResult, style) =>
    renderWrite(result, style) + (result.applied ? `\n\n${renderBriefing(result, style)}` : ""),
});

export function claimRequest(
  { id, assignee, ...filters }: InputOf<typeof claimParams>,
  { revision, actor }: Pick<Workspace, "revision" | "actor">,
): ClaimRequest {
  // An empty parent is a placeholder here, rather than a wish for items without one.
  const filter = filterOf({ ...filters, parent: filters.parent || undefined }, revision.now);
  return { id, actor: actorNamed(assignee, actor), filter };
}
