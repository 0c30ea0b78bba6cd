import { retag } from "../../plan/edit/rename.ts";
import { findNamed, requireNamed } from "../../plan/lists/names.ts";
import { defineOperation } from "../operation.ts";
import { writeParams } from "../plan_params.ts";
import { plural } from "../style.ts";
import { writeView } from "../write_view.ts";
import { tagName, type TagResult, writeTags } from "./tag_write.ts";

export const operation = defineOperation({
  summary: "Delete a tag, and take it off every open item.",
  examples: ["stepwell tag delete reports --apply"],
  effect: "destroy",
  positionals: ["name"],
  params: { name: tagName, ...writeParams },

  run: (input, context): Promise<TagResult> =>
    writeTags(input, context, ({ revision, definitions, tags }) => {
      const { name } = requireNamed("tag", tags, input.name);
      const old = findNamed(definitions, name);
      const ids = retag(revision, { from: name });
      return {
        name,
        ids,
        definitions: definitions.filter((other) => other !== old),
        summary: `delete tag ${name}`,
        outcome: `Deleted the tag ${name}, and took it off ${plural(ids.length, "open item")}`,
      };
    }),

  ...writeView,
});
