import { addTag } from "../../plan/edit/edit_tags.ts";
import { defineListWrite } from "../list_write.ts";
import { tagParams, TAGS } from "./tag_params.ts";

export const operation = defineListWrite(TAGS, {
  summary: "Define a tag, with a colour and a description.",
  examples: ['stepwell tag add security --color dc2626 --description "Needs a review" --apply'],
  effect: "write",
  positionals: ["name"],
  params: tagParams,
  edit: addTag,
});
