import { editView } from "../../plan/lists/views.ts";
import { defineListWrite } from "../list_write.ts";
import { flag, list, optional, text } from "../params.ts";
import { viewParams, VIEWS } from "./view_params.ts";

export const operation = defineListWrite(VIEWS, {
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
  },
  edit(views, input, { plan }) {
    const view = views.require(input.name);
    return views.update(view, editView(view, input, plan));
  },
});
