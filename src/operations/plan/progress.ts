import { plural } from "../../base/words.ts";
import { PROGRESS } from "../../plan/format/paths.ts";
import { type Damaged, damageOf } from "../../plan/validate/damage.ts";
import { progressWarnings } from "../../plan/validate/form_warnings.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { type RowView, rowView } from "../../plan/query/item_view.ts";
import { defineOperation } from "../operation.ts";
import { type Page, pageText, paginate } from "../paging.ts";
import { optional } from "../params.ts";
import { pageParams, stepStatus } from "../plan_params.ts";
import { type Warning, warningsOf } from "../problems.ts";

/** Rows of the progress table. */
export interface ProgressResult extends Page, Damaged {
  rows: RowView[];
  /** About how `PROGRESS.md` is written. */
  warnings: Warning[];
}

export const operation = defineOperation({
  summary: "List the steps of the progress table.",
  examples: ["stepwell progress --status open"],
  effect: "read",
  paged: "rows",
  params: {
    status: optional(stepStatus("Only this status", { also: ["unknown"] })),
    ...pageParams,
  },

  async run(input, context): Promise<ProgressResult> {
    const plan = await loadPlan(context.planRoot, { only: [PROGRESS] });
    const rows = plan.progress.rows.filter(({ status }) => status === (input.status ?? status));
    const { page, ...paging } = paginate(rows, input);
    const warnings = warningsOf(progressWarnings(plan.file(PROGRESS)), context);
    return { ...paging, rows: page.map(rowView), warnings, damage: damageOf(plan) };
  },

  render({ rows, count }, style) {
    const cells = rows.map(({ step, name, status }) => [
      style.cyan(step),
      status === "unknown" ? "?" : status,
      name,
    ]);
    return pageText(cells, { count, total: plural(count, "step"), shrink: 2 }, style);
  },
});
