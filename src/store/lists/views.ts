import type { Field } from "../../base/field.ts";
import type { FileChange } from "../../markdown/edit.ts";
import { VIEWS_FILE } from "../../plan/format/paths.ts";
import type { View } from "../../plan/lists/views.ts";
import { ANY_TEXT, ListFile } from "./list_file.ts";

const file = new ListFile<View>(VIEWS_FILE, {
  key: "views",
  check(entry) {
    entry.get("name").text(ANY_TEXT);
    for (const key of ["description", "dimension"]) entry.optional(key)?.text(ANY_TEXT);
    entry.get("nodes").array().forEach(checkNode);
    for (const key of ["hiddenLinks", "extraLinks"]) {
      entry.optional(key)?.array().forEach(checkLink);
    }
  },
});

export function readViews(root: string): View[] {
  return file.read(root);
}

/** The change that makes these the project's views, for `revision.include`. */
export function viewsChange(root: string, views: readonly View[]): FileChange {
  return file.change(root, views);
}

function checkNode(node: Field): void {
  node.object();
  node.get("id").text(ANY_TEXT);
  for (const key of ["x", "y"]) node.optional(key)?.number();
  node.optional("collapsed")?.boolean();
  node.optional("note")?.text(ANY_TEXT);
}

function checkLink(link: Field): void {
  link.object();
  for (const key of ["from", "to"]) link.get(key).text(ANY_TEXT);
}
