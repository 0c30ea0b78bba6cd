import { requireNamed } from "../../plan/lists/names.ts";
import { defineOperation } from "../operation.ts";
import { writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { viewName, type ViewResult, writeViews } from "./view_write.ts";

export const operation = defineOperation({
  summary: "Delete a view. Its items and their links stay.",
  examples: ["stepwell view delete Launch --apply"],
  effect: "destroy",
  positionals: ["name"],
  params: { name: viewName, ...writeParams },

  run: (input, context): Promise<ViewResult> =>
    writeViews(input, context, (views) => {
      const view = requireNamed("view", views, input.name);
      return {
        name: view.name,
        views: views.filter((other) => other !== view),
        summary: `delete view ${view.name}`,
        outcome: `Deleted the view ${view.name}`,
      };
    }),

  ...writeView,
});
