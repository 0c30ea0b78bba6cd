import { freeName } from "../../plan/edit/rename.ts";
import { requireNamed } from "../../plan/lists/names.ts";
import { defineOperation } from "../operation.ts";
import { text } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { viewName, type ViewResult, writeViews } from "./view_write.ts";

export const operation = defineOperation({
  summary: "Rename a view.",
  examples: ["stepwell view rename Launch Pilot --apply"],
  effect: "write",
  positionals: ["name", "to"],
  params: { name: viewName, to: text("The new name", { placeholder: "NEW" }), ...writeParams },

  run: (input, context): Promise<ViewResult> =>
    writeViews(input, context, (views) => {
      const view = requireNamed("view", views, input.name);
      const name = freeName("view", views.filter((other) => other !== view), input.to);
      return {
        name,
        views: views.with(views.indexOf(view), { ...view, name }),
        summary: `rename view ${view.name} to ${name}`,
        outcome: `Renamed the view ${view.name} to ${name}`,
      };
    }),

  ...writeView,
});
