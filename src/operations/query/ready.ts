import { type Damaged, damageOf } from "../../plan/validate/damage.ts";
import { type ListedItem, selectItems } from "../../project/item_list.ts";
import { defineOperation } from "../operation.ts";
import { type Page, pageText, paginate } from "../paging.ts";
import { pageParams } from "../plan_params.ts";
import { filterOf, filterParams, readyFilters } from "./filter_params.ts";
import { fieldsParam, itemRow, listedItems } from "./item_list.ts";

/** The items that can be started now, the best first, each with its `reason`. */
interface ReadyResult extends Page, Damaged {
  items: ListedItem[];
}

const filters = { ...readyFilters, assignee: filterParams.assignee };

export const operation = defineOperation({
  summary: "List what can be started now, the best first.",
  details: "An item is ready if it is open, waits for nothing, and is neither blocked, deferred, " +
    "claimed nor finished in any worktree. A child also waits for whatever holds its parent back. The running phase comes first; then priority, due " +
    "date, and how many items it unblocks.",
  examples: ["stepwell ready --limit 5", "stepwell ready --tags mail --json"],
  effect: "read",
  paged: "items",
  params: { ...filters, fields: fieldsParam, ...pageParams },

  async run(input, context): Promise<ReadyResult> {
    const filter = filterOf({ ...input, ready: true }, context.now());
    const { plan, selected } = await selectItems(context, filter);
    const { page, ...paging } = paginate(selected, input);
    return { ...paging, items: listedItems(page, input.fields, context), damage: damageOf(plan) };
  },

  render({ items, count }, style, input) {
    if (count === 0) {
      return Object.entries(input).some(([name, value]) => name in filters && value !== undefined)
        ? "No ready item passes these filters."
        : "Nothing is ready. `stepwell graph` shows what waits for what.";
    }
    const { fields } = input;
    const rows = items.map((item) => itemRow(item, style, fields));
    const total = `${count} ready · stepwell start takes the first`;
    return pageText(rows, { count, total, shrink: fields ? -1 : 2 }, style);
  },
});
