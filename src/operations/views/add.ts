import { plural } from "../../base/words.ts";
import { remarking } from "../../plan/edit/list_editor.ts";
import { editView } from "../../plan/lists/views.ts";
import { defineListWrite } from "../list_write.ts";
import { viewParams, VIEWS } from "./view_params.ts";

export const operation = defineListWrite(VIEWS, {
  summary: "Make a view of some items, open or archived.",
  examples: ['stepwell view add Launch K2 H3 H4 --description "Before we invite members" --apply'],
  effect: "write",
  positionals: ["name", "items"],
  params: viewParams,
  edit(views, input, { plan }) {
    const edit = views.add(input.name, (name) => editView({ name, nodes: [] }, input, plan));
    return remarking(edit, `with ${plural(edit.entry.nodes.length, "item")}`);
  },
});
