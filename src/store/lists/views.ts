import * as z from "zod/mini";
import type { FileChange } from "../../markdown/edit.ts";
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

const file = new ListFile<View>(VIEWS_FILE, {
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

export function readViews(root: string): View[] {
  return file.read(root);
}

/** The change that makes these the project's views, for `revision.include`. */
export function viewsChange(root: string, views: readonly View[]): FileChange {
  return file.change(root, views);
}
