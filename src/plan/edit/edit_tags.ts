/** Changes a tag's definition, and with it the open items that carry the tag. */
import { plural } from "../../base/words.ts";
import { fold } from "../format/vocabulary.ts";
import { findNamed, withValues } from "../lists/names.ts";
import {
  checkedColor,
  checkedTagName,
  distinct,
  type TagDefinition,
  tagsOf,
} from "../lists/tags.ts";
import type { Plan } from "../plan.ts";
import { setTracking } from "./item_fields.ts";
import { type ListEdit, ListEditor, remarking } from "./list_editor.ts";
import type { Revision } from "./revision.ts";

type Tags = ListEditor<TagDefinition>;
type TagEdit = ListEdit<TagDefinition>;

export function tagEditor(definitions: readonly TagDefinition[], plan: Plan): Tags {
  const carried = tagsOf(plan, definitions).filter(({ name }) => !findNamed(definitions, name));
  return new ListEditor("tag", definitions, carried.map(({ name }) => ({ name })));
}

export function addTag(tags: Tags, input: TagDefinition): TagEdit {
  const edit = tags.add(input.name, (name) => described({ name: checkedTagName(name) }, input));
  return { ...edit, ids: [] };
}

export function updateTag(tags: Tags, input: TagDefinition): TagEdit {
  const old = tags.require(input.name);
  return { ...tags.update(old, described(old, input)), ids: [] };
}

export function renameTag(
  tags: Tags,
  input: { name: string; to: string },
  revision: Revision,
): TagEdit {
  const old = tags.require(input.name);
  // A colour that the old name picked stays, and the archive goes on using that name.
  const { color, archived } = findNamed(tagsOf(revision.plan, tags.entries), old.name)!;
  const formerNames = archived > 0 ? [...new Set(old.formerNames).add(old.name)] : old.formerNames;
  const edit = tags.rename(
    old,
    input.to,
    (name) => ({ ...old, name: checkedTagName(name), color, formerNames }),
  );
  const ids = retag(revision, { from: old.name, to: edit.entry.name });
  return remarking({ ...edit, ids }, `on ${plural(ids.length, "open item")}`);
}

export function deleteTag(tags: Tags, { name }: { name: string }, revision: Revision): TagEdit {
  const edit = tags.delete(tags.require(name));
  const ids = retag(revision, { from: name });
  return remarking({ ...edit, ids }, `and took it off ${plural(ids.length, "open item")}`);
}

function described(tag: TagDefinition, { color, description }: TagDefinition): TagDefinition {
  return withValues(tag, { color: checkedColor(color), description });
}

/** Renames a tag on every open item, or without `to` takes it off. Gives their IDs. */
function retag(revision: Revision, { from, to }: { from: string; to?: string }): string[] {
  const isIt = (name: string) => fold(name) === fold(from);
  const carriers = revision.plan.backlog.items.filter((item) => item.tags.some(isIt));
  for (const item of carriers) {
    const tags = distinct(item.tags.flatMap((name) => isIt(name) ? to ?? [] : name));
    setTracking(revision, item, { tags });
    revision.items.record(`update ${item.id}`);
  }
  return carriers.map(({ id }) => id);
}
