import { findNamed, requireNamed, withValues } from "../../plan/lists/names.ts";
import { checkedColor, type TagDefinition } from "../../plan/lists/tags.ts";
import { defineOperation } from "../operation.ts";
import { writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { replacing, tagParams, type TagResult, writeTags } from "./tag_write.ts";

export const operation = defineOperation({
  summary: "Change a tag's colour or description.",
  details: "An empty value removes it.",
  examples: ["stepwell tag update bug --color ea580c --apply"],
  effect: "write",
  positionals: ["name"],
  params: { ...tagParams, ...writeParams },

  run: (input, context): Promise<TagResult> =>
    writeTags(input, context, ({ definitions, tags }) => {
      const { name } = requireNamed("tag", tags, input.name);
      const old = findNamed(definitions, name);
      const values = { color: checkedColor(input.color), description: input.description };
      return {
        name,
        definitions: replacing(
          definitions,
          old,
          withValues<TagDefinition>(old ?? { name }, values),
        ),
        summary: `update tag ${name}`,
        outcome: `Updated the tag ${name}`,
      };
    }),

  ...writeView,
});
