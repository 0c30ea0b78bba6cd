/** Finds the items that one side has tagged with a name that the other has replaced. */
import { jsonIn } from "../../base/json.ts";
import { TAGS_FILE } from "../format/paths.ts";
import { fold } from "../format/vocabulary.ts";
import { findNamed } from "../lists/names.ts";
import { type TagDefinition, tagsOf } from "../lists/tags.ts";
import type { PlanMerge, Snapshot } from "./plan_merge.ts";
import { mapThree, otherSide, SIDES } from "./three_way.ts";

export function definedTags(files: Snapshot): TagDefinition[] {
  const tags = jsonIn<{ tags?: TagDefinition[] }>(files.get(TAGS_FILE)?.trim() ?? "")?.tags;
  return Array.isArray(tags) ? tags.filter((tag) => typeof tag?.name === "string") : [];
}

export function renamedTags(
  { snapshots, plans, renames }: PlanMerge,
): { id: string; from: string; to: string }[] {
  const defined = mapThree(snapshots, definedTags);
  return SIDES.filter((side) => defined[side].length > 0).flatMap((side) => {
    const other = otherSide(side);
    const [before, after] = [tagsOf(plans.base, defined.base), tagsOf(plans[side], defined[side])];
    const added = defined[side].filter(({ name }) => !findNamed(before, name));
    return before.filter(({ name }) => !findNamed(after, name)).flatMap((old) => {
      // A renamed tag keeps its colour and description.
      const [heir, rival] = added.filter(({ color, description = "", formerNames }) =>
        formerNames?.includes(old.name) || (color === old.color && description === old.description)
      );
      if (!heir || rival) return [];
      return plans[other].backlog.items
        .filter(({ tags }) => tags.some((name) => fold(name) === fold(old.name)))
        .map(({ id }) => ({ id: renames[other].get(id) ?? id, from: old.name, to: heir.name }));
    });
  });
}
