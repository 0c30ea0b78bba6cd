/** What the writes to views share. */
import { ListEditor } from "../../plan/edit/list_editor.ts";
import type { View } from "../../plan/lists/views.ts";
import { readViews, viewsChange } from "../../store/lists/views.ts";
import type { StoredList } from "../list_write.ts";
import { decimal, flag, list, optional, record, text } from "../params.ts";

export const VIEWS: StoredList<View> = {
  open: (planRoot) => new ListEditor("view", readViews(planRoot)),
  change: viewsChange,
};

export const viewName = text("The view's name", { placeholder: "NAME" });

export const viewParams = {
  name: viewName,
  items: optional(list(text("IDs to add", { placeholder: "IDS" }), { commas: true })),
  description: optional(text("What the view shows")),
  dimension: optional(text("A label, such as release")),
  nodes: optional(list(record("Items to add or change, with a note or position", {
    flag: "node",
    placeholder: '"ID [X,Y] [NOTE]"',
    shape: {
      id: text(""),
      x: optional(decimal("")),
      y: optional(decimal("")),
      collapsed: flag(""),
      note: optional(text("")),
    },
    read(words) {
      const [, id, x, y, note] = /^(\S*)\s*(?:(-?[\d.]+),(-?[\d.]+)(?:\s+|$))?(.+)?$/s
        .exec(words.trim())!;
      return { id, x, y, note };
    },
  }))),
};
