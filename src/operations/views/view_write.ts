/** What the writes to views share. */
import type { View } from "../../plan/lists/views.ts";
import type { Plan } from "../../plan/plan.ts";
import { readViews, viewsChange } from "../../store/lists/views.ts";
import type { Context } from "../operation.ts";
import { decimal, flag, list, optional, record, text } from "../params.ts";
import { runWrite, type WriteInput, type WriteResult } from "../writing.ts";

/** A write to a view. */
export type ViewResult = WriteResult<{ name: string }>;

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

interface ViewsEdit {
  name: string;
  views: readonly View[];
  summary: string;
  outcome: string;
}

export function writeViews(
  input: WriteInput,
  context: Context,
  edit: (views: View[], plan: Plan) => ViewsEdit,
): Promise<ViewResult> {
  return runWrite(input, context, (revision) => {
    const { name, views, summary, outcome } = edit(readViews(context.planRoot), revision.plan);
    revision.include(viewsChange(context.planRoot, views));
    return { facts: { name }, summary, outcomes: [outcome] };
  });
}
