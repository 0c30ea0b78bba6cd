import { defineListWrite } from "../list_write.ts";
import { text } from "../params.ts";
import { viewName, VIEWS } from "./view_params.ts";

export const operation = defineListWrite(VIEWS, {
  summary: "Rename a view.",
  examples: ["stepwell view rename Launch Pilot --apply"],
  effect: "write",
  positionals: ["name", "to"],
  params: { name: viewName, to: text("The new name", { placeholder: "NEW" }) },
  edit: (views, { name, to }) => views.rename(views.require(name), to),
});
