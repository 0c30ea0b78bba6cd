import { requireNamed } from "../../plan/lists/names.ts";
import { editView } from "../../plan/lists/views.ts";
import { defineOperation } from "../operation.ts";
import { flag, list, optional, text } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { viewParams, type ViewResult, writeViews } from "./view_write.ts";

export const operation = defineOperation({
  summary: "Change a view's items, notes, positions or description.",
  details: "Links belong to the items: set them with `update --depends-on`.",
  examples: ['stepwell view update Launch --items H5 --remove H4 --node "K2 Do first" --apply'],
  effect: "write",
  positionals: ["name", "items"],
  params: {
    ...viewParams,
    remove: optional(list(text("IDs to take out", { placeholder: "IDS" }), { commas: true })),
    resetLinks: flag("Show just the plan's links, in an imported view"),
    resetLayout: flag("Forget the positions, so that the layout is automatic"),
    ...writeParams,
  },

  run: (input, context): Promise<ViewResult> =>
    writeViews(input, context, (views, plan) => {
      const view = requireNamed("view", views, input.name);
      return {
        name: view.name,
        views: views.with(views.indexOf(view), editView(view, input, plan)),
        summary: `update view ${view.name}`,
        outcome: `Updated the view ${view.name}`,
      };
    }),

  ...writeView,
});
