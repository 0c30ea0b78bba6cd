import { defineListWrite } from "../list_write.ts";
import { viewName, VIEWS } from "./view_params.ts";

export const operation = defineListWrite(VIEWS, {
  summary: "Delete a view. Its items and their links stay.",
  examples: ["stepwell view delete Launch --apply"],
  effect: "destroy",
  positionals: ["name"],
  params: { name: viewName },
  edit: (views, { name }) => views.delete(views.require(name)),
});
