import type { FileChange } from "../../markdown/edit.ts";
import { TAGS_FILE } from "../../plan/format/paths.ts";
import type { TagDefinition } from "../../plan/lists/tags.ts";
import { ANY_TEXT, ListFile } from "./list_file.ts";

const file = new ListFile<TagDefinition>(TAGS_FILE, {
  key: "tags",
  check(entry) {
    entry.get("name").text(ANY_TEXT);
    const color = entry.optional("color");
    if (color && !/^#[\da-f]{6}$/i.test(color.text())) throw color.error("it is no colour");
    entry.optional("description")?.text(ANY_TEXT);
    for (const name of entry.optional("formerNames")?.array() ?? []) name.text(ANY_TEXT);
  },
});

export function readTags(root: string): TagDefinition[] {
  return file.read(root);
}

/** The change that makes these the project's tags, for `revision.include`. */
export function tagsChange(root: string, tags: readonly TagDefinition[]): FileChange {
  return file.change(root, tags);
}
