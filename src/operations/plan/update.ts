import { quote, StepwellError, usageError } from "../../base/error.ts";
import { type ItemUpdate, type Position, updateItem } from "../../plan/edit/update_item.ts";
import { ITEM_FIELDS, TRACKING_KEYS } from "../../plan/item/field_table.ts";
import type { Item } from "../../plan/item/item.ts";
import { defineOperation } from "../operation.ts";
import { choice, type InputOf, list, optional, text } from "../params.ts";
import { defineEdit } from "../plan_edit.ts";
import { commitFlags, itemId, priority, trackingParams, writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

/** What can be changed about an item. */
const updateParams = {
  id: itemId,
  title: optional(text("One line")),
  priority: optional(priority("Also moves it to that section")),
  section: optional(text("Move it there")),
  position: optional(text("top, bottom or a slot from 1", { placeholder: "SLOT" })),
  text: optional(text("Replaces the whole body")),
  ...trackingParams,
  clear: optional(list(
    choice("Fields to remove", {
      values: TRACKING_KEYS,
      placeholder: "FIELDS",
      read: (word) => word === "depends-on" ? "dependsOn" : undefined,
    }),
    { commas: true },
  )),
};

export const edit = defineEdit({
  params: updateParams,
  make: (input, { revision }) => updateItem(revision, itemUpdate(input)),
  factsOf: ({ id }) => ({ id }),
});

export const operation = defineOperation({
  summary: "Change an open item: title, priority, place, body or single fields.",
  details:
    "Whatever is not named stays byte for byte. `--text` keeps only the Check of the old body. `--clear due` removes a field, and so " +
    'does an empty value, as in `--due ""`.',
  examples: [
    "stepwell update H2 --status doing --assignee agent-1 --apply",
    'stepwell update H2 --append "- **Finding:** Only with two holds." --clear due',
  ],
  effect: "destroy",
  positionals: ["id"],
  params: {
    ...edit.params,
    ifRaw: optional(text("Refuse unless the item's raw text is this", { hidden: true })),
    ...writeParams,
    ...commitFlags,
  },

  run(input, context): Promise<WriteResult<{ id: string }>> {
    const { id } = input;
    return runWrite(input, context, (revision) => {
      if (input.ifRaw !== undefined) requireUnchanged(revision.items.get(id), input.ifRaw);
      const { title } = edit.make(input, { revision });
      return {
        facts: { id },
        summary: `update ${id}`,
        outcomes: [`Updated ${id}: ${title}`],
        subjects: [id],
      };
    });
  },

  ...writeView,
});

/** The planner's request for a caller's input. */
function itemUpdate({ clear = [], ...input }: InputOf<typeof updateParams>): ItemUpdate {
  const both = clear.find((key) => input[key] !== undefined);
  if (both) throw usageError(`${both} is both set and cleared`, "Do one or the other.");
  const cleared = Object.fromEntries(clear.map((key) => [key, ITEM_FIELDS[key].empty]));
  return { ...input, ...cleared, position: readPosition(input.position) };
}

function readPosition(text: string | undefined): Position | undefined {
  if (text === undefined || text === "top" || text === "bottom") return text;
  if (/^\d+$/.test(text)) return Number(text);
  throw usageError(`invalid position ${quote(text)}`, "Give top, bottom, or a slot from 1.");
}

function requireUnchanged({ id, raw }: Item, expected: string): void {
  if (raw === expected) return;
  throw new StepwellError("ITEM_CHANGED", `${id} was changed meanwhile`, {
    hint: "Nothing was written. Compare the two versions, then save again.",
    data: { raw },
  });
}
