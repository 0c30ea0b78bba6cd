import { stopStep } from "../../plan/edit/release_item.ts";
import { removeItem } from "../../plan/edit/retire_item.ts";
import { suggestedParts } from "../../plan/edit/suggestions.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Plan } from "../../plan/plan.ts";
import { defineOperation } from "../operation.ts";
import { optionalText } from "../params.ts";
import { defineEdit, retiring } from "../plan_edit.ts";
import { commitFlags, itemId, locale, moreIds, writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

export const edit = defineEdit({
  params: {
    id: itemId,
    note: optionalText("Why, in one line"),
  },
  make: (input, { revision }) => {
    stopStep(revision, revision.items.get(input.id));
    return removeItem(revision, input);
  },
});

export const operation = defineOperation({
  summary: "Drop an item: it is archived unticked.",
  details: "This also declines a suggestion, along with its suggested parts.",
  examples: ['stepwell remove L1 --note "No demand" --apply'],
  effect: "destroy",
  positionals: ["id", "ids"],
  params: {
    ...edit.params,
    ids: moreIds,
    locale,
    ...writeParams,
    ...commitFlags,
  },

  run(input, context): Promise<WriteResult<{ id: string; ids?: string[] }>> {
    const outcome = ({ id, title }: Item) => `Removed ${id}, and kept it in the archive: ${title}`;
    return runWrite(input, context, (revision, siblings) => {
      const ids = withDeclinedParts(revision.plan, [input.id, ...input.ids ?? []]);
      return retiring({ ...input, ids }, { edit, verb: "remove", outcome })(revision, siblings);
    });
  },

  ...writeView,
});

function withDeclinedParts(plan: Plan, ids: readonly string[]): string[] {
  const declined = ids.filter((id) => plan.items.get(id)?.status === "suggested");
  return [...ids, ...declined.flatMap((id) => suggestedParts(plan, id).map((part) => part.id))];
}
