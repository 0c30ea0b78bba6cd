import { deleteTag } from "../../plan/edit/edit_tags.ts";
import { defineListWrite } from "../list_write.ts";
import { tagName, TAGS } from "./tag_params.ts";

export const operation = defineListWrite(TAGS, {
  summary: "Delete a tag, and take it off every open item.",
  examples: ["stepwell tag delete reports --apply"],
  effect: "destroy",
  positionals: ["name"],
  params: { name: tagName },
  edit: deleteTag,
});
