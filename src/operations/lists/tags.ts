/** The operations on the tags. */
import { addTag, deleteTag, renameTag, tagEditor, updateTag } from "../../plan/edit/edit_tags.ts";
import { type Tag, type TagDefinition, tagsOf } from "../../plan/lists/tags.ts";
import { TAG_LIST } from "../../store/lists/plan_lists.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { defineOperation, type Operation } from "../operation.ts";
import { optionalText, text } from "../params.ts";
import { actionTool } from "./action_tool.ts";
import { defineListWrite, type StoredList } from "./list_write.ts";

const TAGS: StoredList<TagDefinition> = { file: TAG_LIST, edit: tagEditor };

const tagName = text("The tag's name", { placeholder: "NAME" });

const tagParams = {
  name: tagName,
  color: optionalText("The tag's colour in hex, such as 2563eb", "HEX"),
  description: optionalText("What it is for"),
};

export const show = defineOperation({
  summary: "List the tags, and how many items carry each.",
  details: "`tag add`, `tag update`, `tag rename` and `tag delete` change them. To tag an item, " +
    "use `update --tags`.",
  examples: ["stepwell tag"],
  effect: "read",
  params: {},

  run: async (_input, { planRoot }): Promise<{ tags: Tag[] }> => ({
    tags: tagsOf(await loadPlan(planRoot), TAG_LIST.read(planRoot)),
  }),

  render({ tags }, style) {
    if (tags.length === 0) return "No tags yet. `stepwell tag add NAME` makes one.";
    const rows = tags.map(({ name, color, description, open, archived }) => [
      style.cyan(name),
      `${open}`,
      `${archived}`,
      style.dim(color),
      description.replace(/\s+/g, " "),
    ]);
    const header = ["Tag", "Open", "Archived", "Colour", "Description"].map(style.dim);
    return style.table([header, ...rows], { alignRight: [1, 2], shrink: 4 });
  },
});

export const add = defineListWrite(TAGS, {
  summary: "Define a tag, with a colour and a description.",
  examples: ['stepwell tag add security --color dc2626 --description "Needs a review" --apply'],
  effect: "write",
  positionals: ["name"],
  params: tagParams,
  edit: addTag,
});

export const update = defineListWrite(TAGS, {
  summary: "Change a tag's colour or description.",
  details: "An empty value removes it.",
  examples: ["stepwell tag update bug --color ea580c --apply"],
  effect: "write",
  positionals: ["name"],
  params: tagParams,
  edit: updateTag,
});

export const rename = defineListWrite(TAGS, {
  summary: "Rename a tag on every item.",
  details: "The archive's text stays as it is; its items are counted, filtered and listed under " +
    "the new name.",
  examples: ["stepwell tag rename ui frontend --apply"],
  effect: "write",
  positionals: ["name", "to"],
  params: { name: tagName, to: text("The new name", { placeholder: "NEW" }) },
  edit: renameTag,
});

export const remove = defineListWrite(TAGS, {
  summary: "Delete a tag, and take it off every open item.",
  examples: ["stepwell tag delete reports --apply"],
  effect: "destroy",
  positionals: ["name"],
  params: { name: tagName },
  edit: deleteTag,
});

export const tool: Operation = actionTool(
  "List tags with counts, or add, update, rename or delete one.",
  { list: show, add, update, rename, delete: remove },
);
