import { releaseItem } from "../../plan/edit/claims.ts";
import type { Item } from "../../plan/item/item.ts";
import { recordReleases, surveyClaims } from "../../project/claims.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import { defineEdit, type Workspace } from "../plan_edit.ts";
import { commitFlags, itemId, writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

/** The item that was given back. */
export type ReleaseResult = WriteResult<{ id: string }>;

export const releaseParams = {
  id: itemId,
  assignee: optional(text("Refuse if another has it", { placeholder: "NAME" })),
};

export const edit = defineEdit({
  params: releaseParams,
  make: (input, { revision, elsewhere, released }: Omit<Workspace, "actor">) => {
    const item = releaseItem(revision, input, elsewhere());
    released.push(item);
    return item;
  },
  factsOf: (_, { id }) => ({ id }),
});

export const operation = defineOperation({
  summary: "Give a claimed item back.",
  details: "It clears Status, Assignee and Claimed; a blocked item stays blocked.",
  examples: ["stepwell release H5 --apply"],
  effect: "write",
  positionals: ["id"],
  params: { ...edit.params, ...writeParams, ...commitFlags },

  async run(input, context): Promise<ReleaseResult> {
    requirePlan(context.planRoot);
    const survey = await surveyClaims(context);
    let released: Item[] = [];
    const result = await runWrite(input, context, (revision, siblings) => {
      released = [];
      const elsewhere = () => survey(revision.plan, siblings);
      const { id } = edit.make(input, { revision, elsewhere, released });
      return { facts: { id }, summary: `release ${id}`, outcomes: [`Released ${id}`] };
    });
    if (result.applied) await recordReleases(context.planRoot, released);
    return result;
  },

  ...writeView,
});
