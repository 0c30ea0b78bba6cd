import { stopStep } from "../../plan/edit/release_item.ts";
import { removeItem } from "../../plan/edit/retire_item.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import { defineEdit, retiring } from "../plan_edit.ts";
import { commitFlags, itemId, locale, moreIds, writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

export const edit = defineEdit({
  params: {
    id: itemId,
    note: optional(text("Why, in one line")),
  },
  make: (input, { revision }) => {
    stopStep(revision, revision.items.get(input.id));
    return removeItem(revision, input);
  },
  factsOf: ({ id }) => ({ id }),
});

export const operation = defineOperation({
  summary: "Drop an item: it moves to the archive unticked.",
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

  run: (input, context): Promise<WriteResult<{ id: string; ids?: string[] }>> =>
    runWrite(
      input,
      context,
      retiring(input, {
        edit,
        verb: "remove",
        outcome: ({ id, title }) => `Removed ${id}, and kept it in the archive: ${title}`,
      }),
    ),

  ...writeView,
});
