import { freeName } from "../../plan/edit/rename.ts";
import { editView } from "../../plan/lists/views.ts";
import { defineOperation } from "../operation.ts";
import { writeParams } from "../plan_params.ts";
import { plural } from "../style.ts";
import { writeView } from "../write_view.ts";
import { viewParams, type ViewResult, writeViews } from "./view_write.ts";

export const operation = defineOperation({
  summary: "Make a view of some items, open or archived.",
  examples: ['stepwell view add Launch K2 H3 H4 --description "Before we invite members" --apply'],
  effect: "write",
  positionals: ["name", "items"],
  params: { ...viewParams, ...writeParams },

  run: (input, context): Promise<ViewResult> =>
    writeViews(input, context, (views, plan) => {
      const name = freeName("view", views, input.name);
      const view = editView({ name, nodes: [] }, input, plan);
      return {
        name,
        views: [...views, view],
        summary: `add view ${name}`,
        outcome: `Added the view ${name}, with ${plural(view.nodes.length, "item")}`,
      };
    }),

  ...writeView,
});
