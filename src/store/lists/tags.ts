import * as z from "zod/mini";
import { TAGS_FILE } from "../../plan/format/paths.ts";
import type { TagDefinition } from "../../plan/lists/tags.ts";
import { ListFile } from "./list_file.ts";

export const TAG_LIST = new ListFile<TagDefinition>(TAGS_FILE, {
  key: "tags",
  entry: z.object({
    name: z.string(),
    color: z.optional(z.string().check(z.regex(/^#[\da-f]{6}$/i))),
    description: z.optional(z.string()),
    formerNames: z.optional(z.array(z.string())),
  }),
});
