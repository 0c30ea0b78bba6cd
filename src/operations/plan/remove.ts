import { removeItem } from "../../plan/edit/retire_item.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import { defineEdit } from "../plan_edit.ts";
import { commitFlags, itemId, locale, writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

export const edit = defineEdit({
  params: {
    id: itemId,
    note: optional(text("One line: why")),
  },
  make: (input, { revision }) => removeItem(revision, input),
  factsOf: ({ id }) => ({ id }),
});

export const operation = defineOperation({
  summary: "Drop an item: it moves to the archive unticked.",
  examples: ['stepwell remove L1 --note "No demand" --apply'],
  effect: "destroy",
  positionals: ["id"],
  params: {
    ...edit.params,
    locale,
    ...writeParams,
    ...commitFlags,
  },

  run: (input, context): Promise<WriteResult<{ id: string }>> =>
    runWrite(input, context, (revision) => {
      const { id, title } = edit.make(input, { revision });
      return {
        facts: { id },
        previewFacts: { note: input.note?.trim() || undefined },
        summary: `remove ${id}`,
        outcomes: [`Removed ${id}, and kept it in the archive: ${title}`],
        subjects: [id],
      };
    }),

  ...writeView,
});
