import * as z from "zod/mini";
import type { FileChange } from "../../markdown/edit.ts";
import { TAGS_FILE } from "../../plan/format/paths.ts";
import type { TagDefinition } from "../../plan/lists/tags.ts";
import { ListFile } from "./list_file.ts";

const file = new ListFile<TagDefinition>(TAGS_FILE, {
  key: "tags",
  entry: z.object({
    name: z.string(),
    color: z.optional(z.string().check(z.regex(/^#[\da-f]{6}$/i))),
    description: z.optional(z.string()),
    formerNames: z.optional(z.array(z.string())),
  }),
});

export function readTags(root: string): TagDefinition[] {
  return file.read(root);
}

/** The change that makes these the project's tags, for `revision.include`. */
export function tagsChange(root: string, tags: readonly TagDefinition[]): FileChange {
  return file.change(root, tags);
}
