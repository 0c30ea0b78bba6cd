import { updateTag } from "../../plan/edit/edit_tags.ts";
import { defineListWrite } from "../list_write.ts";
import { tagParams, TAGS } from "./tag_params.ts";

export const operation = defineListWrite(TAGS, {
  summary: "Change a tag's colour or description.",
  details: "An empty value removes it.",
  examples: ["stepwell tag update bug --color ea580c --apply"],
  effect: "write",
  positionals: ["name"],
  params: tagParams,
  edit: updateTag,
});
