/** What the writes to tags share. */
import { tagEditor } from "../../plan/edit/edit_tags.ts";
import type { TagDefinition } from "../../plan/lists/tags.ts";
import { readTags, tagsChange } from "../../store/lists/tags.ts";
import type { StoredList } from "../list_write.ts";
import { optional, text } from "../params.ts";

export const TAGS: StoredList<TagDefinition> = {
  open: (planRoot, plan) => tagEditor(readTags(planRoot), plan),
  change: tagsChange,
};

export const tagName = text("The tag's name", { placeholder: "NAME" });

export const tagParams = {
  name: tagName,
  color: optional(text("The tag's colour in hex, such as 2563eb", { placeholder: "HEX" })),
  description: optional(text("What it is for")),
};
