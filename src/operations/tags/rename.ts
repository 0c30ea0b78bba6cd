import { renameTag } from "../../plan/edit/edit_tags.ts";
import { defineListWrite } from "../list_write.ts";
import { text } from "../params.ts";
import { tagName, TAGS } from "./tag_params.ts";

export const operation = defineListWrite(TAGS, {
  summary: "Rename a tag on every item.",
  details: "The archive's text stays as it is; its items are counted, filtered and listed under " +
    "the new name.",
  examples: ["stepwell tag rename ui frontend --apply"],
  effect: "write",
  positionals: ["name", "to"],
  params: { name: tagName, to: text("The new name", { placeholder: "NEW" }) },
  edit: renameTag,
});
