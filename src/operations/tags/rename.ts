import { freeName, retag } from "../../plan/edit/rename.ts";
import { findNamed, requireNamed } from "../../plan/lists/names.ts";
import { checkedTagName } from "../../plan/lists/tags.ts";
import { defineOperation } from "../operation.ts";
import { text } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import { plural } from "../style.ts";
import { writeView } from "../write_view.ts";
import { replacing, tagName, type TagResult, writeTags } from "./tag_write.ts";

export const operation = defineOperation({
  summary: "Rename a tag on every item.",
  details: "The archive's text stays as it is; its items are counted, filtered and listed under " +
    "the new name.",
  examples: ["stepwell tag rename ui frontend --apply"],
  effect: "write",
  positionals: ["name", "to"],
  params: { name: tagName, to: text("The new name", { placeholder: "NEW" }), ...writeParams },

  run: (input, context): Promise<TagResult> =>
    writeTags(input, context, ({ revision, definitions, tags }) => {
      const tag = requireNamed("tag", tags, input.name);
      const name = checkedTagName(freeName("tag", tags.filter((other) => other !== tag), input.to));
      const ids = retag(revision, { from: tag.name, to: name });
      const old = findNamed(definitions, tag.name);
      const formerNames = tag.archived > 0
        ? [...new Set(old?.formerNames).add(tag.name)]
        : old?.formerNames;
      return {
        name,
        ids,
        definitions: replacing(definitions, old, { ...old, name, color: tag.color, formerNames }),
        summary: `rename tag ${tag.name} to ${name}`,
        outcome: `Renamed the tag ${tag.name} to ${name}, on ${plural(ids.length, "open item")}`,
      };
    }),

  ...writeView,
});
