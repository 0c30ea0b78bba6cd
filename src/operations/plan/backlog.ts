import { plural } from "../../base/words.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import { unlessEmpty } from "../../plan/query/item_view.ts";
import { type Damaged, damageOf } from "../../plan/validate/damage.ts";
import { backlogWarnings } from "../../plan/validate/form_warnings.ts";
import { type ListedItem, selectItems } from "../../project/item_list.ts";
import { defineOperation } from "../operation.ts";
import { type Page, pageText, paginate } from "../paging.ts";
import { pageParams } from "../plan_params.ts";
import { type Warning, warningsOf } from "../problems.ts";
import { filterOf, filterParams } from "../query/filter_params.ts";
import { fieldsParam, itemRow, listedItems } from "../query/item_list.ts";

/** A list of items, each with the fields that were asked for. */
export interface BacklogResult extends Page, Damaged {
  items: ListedItem[];
  /** About how `BACKLOG.md` is written. */
  warnings: Warning[];
  /** The pipeline's steps, for an agent that has no other tool to list them. */
  checks?: string[];
}

export const operation = defineOperation({
  summary: "List the items of BACKLOG.md, in file order.",
  details: "An item must pass every filter. `--status done` and `--status removed` look in the " +
    'archive. `--assignee ""` finds the items that nobody has, and `--ready false` those that wait ' +
    "for another.",
  examples: [
    "stepwell backlog --priority critical,high",
    "stepwell backlog --tags mail --due-before 2027-02-01",
    "stepwell backlog --status done --fields id,title --json",
  ],
  effect: "read",
  paged: "items",
  params: { ...filterParams, fields: fieldsParam, ...pageParams },

  async run(input, context): Promise<BacklogResult> {
    const { plan, selected } = await selectItems(context, filterOf(input, context.now()));
    const { page, ...paging } = paginate(selected, input);
    return {
      ...paging,
      items: listedItems(page, input.fields, context),
      warnings: warningsOf(backlogWarnings(plan.file(BACKLOG)), context),
      damage: damageOf(plan),
      checks: context.hasOnlyLoopTools ? await checkNames(context.codeRoot) : undefined,
    };
  },

  compact({ items, warnings, ...rest }, { fields }) {
    const lines = items.map(({ id, state, ticked, title }) =>
      [id, state, ticked, title].filter(Boolean).join(" ")
    );
    return { ...rest, items: fields ? items : lines, warnings: warnings.length || undefined };
  },

  render({ items, count, warnings }, style, { fields }) {
    const rows = items.map((item) => itemRow(item, style, fields));
    const warned = warnings.length > 0
      ? `, ${plural(warnings.length, "warning")} · see stepwell validate`
      : "";
    const total = plural(count, "item") + warned;
    return pageText(rows, { count, total, shrink: fields ? -1 : 2 }, style);
  },
});

async function checkNames(codeRoot: string): Promise<string[] | undefined> {
  return unlessEmpty(await (await import("../../project/checks.ts")).stepNames(codeRoot));
}
