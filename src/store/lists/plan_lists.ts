/** The lists that lie beside a plan: its tags and its views. */
import * as z from "zod/mini";
import { TAGS_FILE, VIEWS_FILE } from "../../plan/format/paths.ts";
import type { TagDefinition } from "../../plan/lists/tags.ts";
import type { View } from "../../plan/lists/views.ts";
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

const NODE = z.object({
  id: z.string(),
  x: z.optional(z.number()),
  y: z.optional(z.number()),
  collapsed: z.optional(z.boolean()),
  note: z.optional(z.string()),
});
const LINKS = z.optional(z.array(z.object({ from: z.string(), to: z.string() })));

export const VIEW_LIST = new ListFile<View>(VIEWS_FILE, {
  key: "views",
  entry: z.object({
    name: z.string(),
    description: z.optional(z.string()),
    dimension: z.optional(z.string()),
    nodes: z.array(NODE),
    hiddenLinks: LINKS,
    extraLinks: LINKS,
  }),
});
