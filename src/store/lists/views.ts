import * as z from "zod/mini";
import { VIEWS_FILE } from "../../plan/format/paths.ts";
import type { View } from "../../plan/lists/views.ts";
import { ListFile } from "./list_file.ts";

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
