import type { View } from "../../plan/lists/views.ts";
import { settle } from "../../store/journal/transaction.ts";
import { readViews } from "../../store/lists/views.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";

/** The views as they are stored. */
interface ViewListResult {
  views: View[];
}

export const operation = defineOperation({
  summary: "List the views: named subsets of the items.",
  details: "`view add`, `view update`, `view rename` and `view delete` change them, and " +
    "`graph --view NAME` shows one.",
  examples: ["stepwell view"],
  effect: "read",
  params: {},

  async run(_input, { planRoot }): Promise<ViewListResult> {
    await settle(planRoot);
    requirePlan(planRoot);
    return { views: readViews(planRoot) };
  },

  render({ views }, style) {
    if (views.length === 0) return "No views yet. `stepwell view add NAME ID…` makes one.";
    return views.map(({ name, description = "", nodes }) => {
      const ids = nodes.map(({ id }) => id).join(" ");
      return `${style.bold(name)}  ${description}`.trimEnd() + `\n  ${style.cyan(ids || "empty")}`;
    }).join("\n");
  },
});
