import { StepwellError } from "../../base/error.ts";
import { updateItem } from "../../plan/edit/update_item.ts";
import type { Item } from "../../plan/item/item.ts";
import { tickedOf } from "../item_view.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import { defineEdit, type Workspace } from "../plan_edit.ts";
import { commitFlags, writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";
import { checkNamer, checkParam } from "./check_input.ts";
import { itemUpdate, refusePlaceholders, updateParams } from "./update_input.ts";

type Needs = Pick<Workspace, "revision" | "mayFillPlaceholders"> & { isWholeBody?: boolean };

export const edit = defineEdit({
  params: updateParams,
  make(input, { revision, mayFillPlaceholders, isWholeBody }: Needs) {
    const item = revision.items.get(input.id);
    if (mayFillPlaceholders) refusePlaceholders(input, item);
    return updateItem(revision, { ...itemUpdate(input, item), isWholeBody });
  },
  factsOf: ({ id }) => ({ id }),
});

export const operation = defineOperation({
  summary: "Change an open item: its title, body, criteria or other fields.",
  details: "Whatever is not named stays byte for byte. `--text` replaces the description; if it " +
    "names a tracking field it is the whole body, and only the Check stays. `--clear due` removes a field, and so " +
    'does an empty value, as in `--due ""`.',
  examples: [
    "stepwell update H2 --status doing --assignee agent-1 --apply",
    "stepwell update H2 --tick 1,2 --add-tag mail --defer friday -y",
    'stepwell update H2 --append "- **Finding:** Only with two holds." --clear due',
  ],
  effect: "destroy",
  positionals: ["id"],
  params: {
    ...edit.params,
    check: checkParam,
    ifRaw: optional(text("Refuse unless the item's raw text is this", { hidden: true })),
    ...writeParams,
    ...commitFlags,
  },

  async run(input, context): Promise<WriteResult<{ id: string; ticked?: string }>> {
    const { id } = input;
    const nameChecks = await checkNamer(input.check, context);
    return await runWrite(input, context, (revision) => {
      if (input.ifRaw !== undefined) requireUnchanged(revision.items.get(id), input.ifRaw);
      // Whoever names the item's present text has seen all of it.
      const isWholeBody = input.ifRaw !== undefined;
      const check = nameChecks(revision);
      const item = edit.make({ ...input, check }, { ...context, revision, isWholeBody });
      const ticked = tickedOf(item);
      return {
        facts: { id, ticked },
        summary: `update ${id}`,
        outcomes: [`Updated ${id}: ${item.title}${ticked ? ` (${ticked} criteria)` : ""}`],
        subjects: [id],
      };
    });
  },

  ...writeView,
});

function requireUnchanged({ id, raw }: Item, expected: string): void {
  if (raw === expected) return;
  throw new StepwellError("ITEM_CHANGED", `${id} was changed meanwhile`, {
    hint: "Nothing was written. Compare the two versions, then save again.",
    data: { raw },
  });
}
