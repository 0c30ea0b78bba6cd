import { type Tag, tagsOf } from "../../plan/lists/tags.ts";
import { readTags } from "../../store/lists/tags.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";

/** The defined tags, then the others that open items carry. */
interface TagListResult {
  tags: Tag[];
}

export const operation = defineOperation({
  summary: "List the tags, and how many items carry each.",
  details: "`tag add`, `tag update`, `tag rename` and `tag delete` change them. To tag an item, " +
    "use `update --tags`.",
  examples: ["stepwell tag"],
  effect: "read",
  params: {},

  run: async (_input, { planRoot }): Promise<TagListResult> => ({
    tags: tagsOf(await loadPlan(planRoot), readTags(planRoot)),
  }),

  render({ tags }, style) {
    if (tags.length === 0) return "No tags yet. `stepwell tag add NAME` makes one.";
    const rows = tags.map(({ name, color, description, open, archived }) => [
      style.cyan(name),
      `${open}`,
      `${archived}`,
      style.dim(color),
      description.replace(/\s+/g, " "),
    ]);
    const header = ["Tag", "Open", "Archived", "Colour", "Description"].map(style.dim);
    return style.table([header, ...rows], { alignRight: [1, 2], shrink: 4 });
  },
});
