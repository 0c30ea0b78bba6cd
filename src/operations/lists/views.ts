/** The operations on the views. */
import { plural } from "../../base/words.ts";
import { ListEditor, remarking } from "../../plan/edit/list_editor.ts";
import { editView, type View } from "../../plan/lists/views.ts";
import { settle } from "../../store/journal/transaction.ts";
import { VIEW_LIST } from "../../store/lists/plan_lists.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { defineOperation, type Operation } from "../operation.ts";
import { decimal, flag, list, optional, optionalText, record, several, text } from "../params.ts";
import { actionTool } from "./action_tool.ts";
import { defineListWrite, type StoredList } from "./list_write.ts";

const VIEWS: StoredList<View> = { file: VIEW_LIST, edit: (views) => new ListEditor("view", views) };

const viewName = text("The view's name", { placeholder: "NAME" });

const viewParams = {
  name: viewName,
  items: several(text("IDs to add", { placeholder: "IDS" })),
  description: optionalText("What the view shows"),
  dimension: optionalText("A label, such as release"),
  nodes: optional(list(record("Items to add or change, with a note or position", {
    flag: "node",
    placeholder: '"ID [X,Y] [NOTE]"',
    shape: {
      id: text(""),
      x: optional(decimal("")),
      y: optional(decimal("")),
      collapsed: flag(""),
      note: optionalText(""),
    },
    read(words) {
      const [, id, x, y, note] = /^(\S*)\s*(?:(-?[\d.]+),(-?[\d.]+)(?:\s+|$))?(.+)?$/s
        .exec(words.trim())!;
      return { id, x, y, note };
    },
  }))),
};

export const show = defineOperation({
  summary: "List the views: named subsets of the items.",
  details: "`view add`, `view update`, `view rename` and `view delete` change them, and " +
    "`graph --view NAME` shows one.",
  examples: ["stepwell view"],
  effect: "read",
  params: {},

  async run(_input, { planRoot }): Promise<{ views: View[] }> {
    await settle(planRoot);
    requirePlan(planRoot);
    return { views: VIEW_LIST.read(planRoot) };
  },

  render({ views }, style) {
    if (views.length === 0) return "No views yet. `stepwell view add NAME ID…` makes one.";
    return views.map(({ name, description = "", nodes }) => {
      const ids = nodes.map(({ id }) => id).join(" ");
      return `${style.bold(name)}  ${description}`.trimEnd() + `\n  ${style.cyan(ids || "empty")}`;
    }).join("\n");
  },
});

export const add = defineListWrite(VIEWS, {
  summary: "Make a view of some items, open or archived.",
  examples: ['stepwell view add Launch K2 H3 H4 --description "Before we invite members" --apply'],
  effect: "write",
  positionals: ["name", "items"],
  params: viewParams,
  edit(views, input, { plan }) {
    const edit = views.add(input.name, (name) => editView({ name, nodes: [] }, input, plan));
    return remarking(edit, `with ${plural(edit.entry.nodes.length, "item")}`);
  },
});

export const update = defineListWrite(VIEWS, {
  summary: "Change a view's items, notes, positions or description.",
  details: "Links belong to the items: set them with `update --depends-on`.",
  examples: ['stepwell view update Launch --items H5 --remove H4 --node "K2 Do first" --apply'],
  effect: "write",
  positionals: ["name", "items"],
  params: {
    ...viewParams,
    remove: several(text("IDs to take out", { placeholder: "IDS" })),
    resetLinks: flag("Show just the plan's links, in an imported view"),
    resetLayout: flag("Forget the positions, so that the layout is automatic"),
  },
  edit(views, input, { plan }) {
    const view = views.require(input.name);
    return views.update(view, editView(view, input, plan));
  },
});

export const rename = defineListWrite(VIEWS, {
  summary: "Rename a view.",
  examples: ["stepwell view rename Launch Pilot --apply"],
  effect: "write",
  positionals: ["name", "to"],
  params: { name: viewName, to: text("The new name", { placeholder: "NEW" }) },
  edit: (views, { name, to }) => views.rename(views.require(name), to),
});

export const remove = defineListWrite(VIEWS, {
  summary: "Delete a view. Its items and their links stay.",
  examples: ["stepwell view delete Launch --apply"],
  effect: "destroy",
  positionals: ["name"],
  params: { name: viewName },
  edit: (views, { name }) => views.delete(views.require(name)),
});

export const tool: Operation = actionTool(
  "List or change views: named subsets of items. backlog_graph analyses one.",
  { list: show, add, update, rename, delete: remove },
);
