import { plural } from "../../base/words.ts";
import { type ListedItem, selectItems } from "../../project/item_list.ts";
import { acrossProjects, type Skipped } from "../../project/listed_projects.ts";
import { skippedLines } from "../lists/projects.ts";
import { defineOperation } from "../operation.ts";
import { type Page, pageText, paginate } from "../paging.ts";
import { pageParams } from "../plan_params.ts";
import { filterOf, filterParams } from "../query/filter_params.ts";
import { fieldsParam, itemRow, listedItems } from "../query/item_list.ts";

/** The matching items of the user's projects, one project after another. */
interface ProjectBacklogResult extends Page {
  items: (ListedItem & { project: string })[];
  skipped: Skipped[];
}

export const operation = defineOperation({
  summary: "List items across your projects.",
  examples: ["stepwell projects backlog --overdue", "stepwell projects backlog --ready"],
  effect: "read",
  root: "none",
  paged: "items",
  params: { ...filterParams, fields: fieldsParam, ...pageParams },

  async run(input, context): Promise<ProjectBacklogResult> {
    const { now } = context;
    const filter = filterOf(input, now());
    const { found, skipped } = await acrossProjects(async (folders, name) =>
      (await selectItems({ ...folders, now }, filter)).selected.map((selected) => ({
        ...selected,
        project: name,
      }))
    );
    const { page, ...paging } = paginate(found.flat(), input);
    const items = listedItems(page, input.fields, context)
      .map((item, index) => ({ project: page[index]!.project, ...item }));
    return { ...paging, items, skipped };
  },

  render({ items, count, skipped }, style, { fields }) {
    const rows = items.map((item) => [style.dim(item.project), ...itemRow(item, style, fields)]);
    return [
      pageText(rows, { count, total: plural(count, "item"), shrink: fields ? -1 : 3 }, style),
      ...skippedLines(skipped, style),
    ].join("\n");
  },
});
