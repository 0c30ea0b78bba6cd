import { showItem, type ShownItem } from "../../plan/query/item_view.ts";
import { damageOf } from "../../plan/validate/damage.ts";
import { readProject } from "../../project/read.ts";
import { defineOperation } from "../operation.ts";
import { itemId } from "../plan_params.ts";

export const operation = defineOperation({
  summary: "Show one item, open or archived.",
  examples: [],
  effect: "read",
  params: { id: itemId },

  async run({ id }, context): Promise<ShownItem> {
    const reading = await readProject(context);
    return { ...showItem(reading, id), damage: damageOf(reading.plan) };
  },

  compact({ id, state, item, archive, done, damage }) {
    const shown = item ?? archive;
    if (!shown) return { id, title: done!.summary, state, damage };
    // The fields, the criteria and the notes are all in the text.
    const { title, priority, why, worktree, children, ticked, text } = shown;
    return { id, title, priority, state, why, worktree, children, ticked, text, damage };
  },
});
