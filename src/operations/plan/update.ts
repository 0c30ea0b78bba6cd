import { stopStep } from "../../plan/edit/release_item.ts";
import { updateItem } from "../../plan/edit/update_item.ts";
import {
  itemUpdate,
  refusePlaceholders,
  requireUnchanged,
} from "../../plan/edit/update_request.ts";
import { TRACKING_KEYS } from "../../plan/item/field_table.ts";
import { tickedOf } from "../../plan/item/item.ts";
import { checkNamer } from "../../project/check_steps.ts";
import { defineOperation } from "../operation.ts";
import { choice, optional, optionalText, type Param, several, text } from "../params.ts";
import { defineEdit, type Workspace } from "../plan_edit.ts";
import {
  checkParam,
  commitFlags,
  criterionNumbers,
  itemId,
  priority,
  tick,
  trackingParams,
  writeParams,
} from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

type Needs = Pick<Workspace, "revision" | "mayFillPlaceholders"> & { isWholeBody?: boolean };

export const edit = defineEdit({
  params: {
    id: itemId,
    title: optionalText("One line"),
    priority: optional(priority("Also moves it to that section")),
    section: optionalText("Section to move it to"),
    position: optionalText("top, bottom or a slot from 1", "SLOT"),
    text: optional(text("A new description; fields and notes stay", { isLong: true })),
    ...trackingParams,
    tick,
    untick: criterionNumbers("Criteria to untick"),
    addTags: entries("Tags to add", "add-tag"),
    removeTags: entries("Tags to take off", "remove-tag"),
    addDependsOn: entries("Dependencies to add", "add-dependency"),
    removeDependsOn: entries("Dependencies to drop", "remove-dependency"),
    clear: several(choice("Fields to remove", {
      values: TRACKING_KEYS,
      placeholder: "FIELDS",
      read: (word) => word === "depends-on" ? "dependsOn" : undefined,
    })),
  },
  make(input, { revision, mayFillPlaceholders, isWholeBody }: Needs) {
    const item = revision.items.get(input.id);
    if (mayFillPlaceholders) refusePlaceholders(input, item);
    const update = itemUpdate(input, item);
    if (update.assignee === "" && item.value("claimed")) {
      // That gives the item back, unless the caller says what it is to be instead.
      if (item.status === "doing") update.status ??= "todo";
      if (update.status !== "doing") stopStep(revision, item);
    }
    return updateItem(revision, { ...update, isWholeBody });
  },
});

export const operation = defineOperation({
  summary: "Change an open item's title, body, criteria or fields.",
  details: "Whatever is not named stays byte for byte. `--text` replaces the description; if it " +
    "names a tracking field it is the whole body, and only the Check stays. `--clear due` removes a field, and so " +
    'does an empty value, as in `--due ""`. Clearing the assignee of a claimed item releases it.',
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

function entries(description: string, flag: string): Param<string[] | undefined> {
  return several(text(description, { flag, placeholder: "NAME" }));
}
