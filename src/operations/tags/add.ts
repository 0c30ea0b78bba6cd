import { freeName } from "../../plan/edit/rename.ts";
import { withValues } from "../../plan/lists/names.ts";
import { checkedColor, checkedTagName, type TagDefinition } from "../../plan/lists/tags.ts";
import { defineOperation } from "../operation.ts";
import { writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { tagParams, type TagResult, writeTags } from "./tag_write.ts";

export const operation = defineOperation({
  summary: "Define a tag, with a colour and a description.",
  examples: ['stepwell tag add security --color dc2626 --description "Needs a review" --apply'],
  effect: "write",
  positionals: ["name"],
  params: { ...tagParams, ...writeParams },

  run: (input, context): Promise<TagResult> =>
    writeTags(input, context, ({ definitions }) => {
      const name = checkedTagName(freeName("tag", definitions, input.name));
      const values = { color: checkedColor(input.color), description: input.description };
      return {
        name,
        definitions: [...definitions, withValues<TagDefinition>({ name }, values)],
        summary: `add tag ${name}`,
        outcome: `Added the tag ${name}`,
      };
    }),

  ...writeView,
});
