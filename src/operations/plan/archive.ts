import { archiveItem } from "../../plan/edit/retire_item.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import { defineEdit } from "../plan_edit.ts";
import {
  commitParams,
  itemId,
  locale,
  proofParams,
  structured,
  writeParams,
} from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

export const edit = defineEdit({
  params: {
    id: itemId,
    note: optional(text("One line: what was done")),
  },
  make: (input, { revision }) => archiveItem(revision, input),
  factsOf: ({ id }) => ({ id }),
});

export const operation = defineOperation({
  summary: "Finish an item: move it to the archive and list it in the Done Index.",
  details: "An item with a Check needs a passing run of those steps on the present files.",
  examples: ['stepwell archive H2 --note "Holds block a renewal; 14 tests" --apply'],
  effect: "destroy",
  positionals: ["id"],
  params: {
    ...edit.params,
    locale,
    ...proofParams,
    ...writeParams,
    ...commitParams,
    structured,
  },

  run: (input, context): Promise<WriteResult<{ id: string }>> =>
    runWrite(input, context, (revision) => {
      const { id, title } = edit.make(input, { revision });
      return {
        facts: { id },
        previewFacts: { note: input.note?.trim() || undefined },
        summary: `archive ${id}`,
        outcomes: [`Archived ${id}: ${title}`],
        subjects: [id],
      };
    }),

  ...writeView,
});
