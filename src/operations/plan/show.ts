import { usageError } from "../../base/error.ts";
import { findPhase } from "../../plan/plan.ts";
import { phaseLabel } from "../../plan/progress/phase.ts";
import { countSteps } from "../../plan/progress/progress.ts";
import { rowsByPhase } from "../../plan/progress/steps.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { type PhaseView, phaseView, type RowView, rowView } from "../item_view.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import type { Style } from "../style.ts";
import { showItem, type ShownItem } from "./show_item.ts";
import { requirePhase } from "./show_phase.ts";

type ShownPhase = PhaseView & { rows: RowView[] };

export const operation = defineOperation({
  summary: "Show an item or a phase, open or archived.",
  examples: ["stepwell show H2", 'stepwell show "Phase 2"'],
  effect: "read",
  positionals: ["id"],
  params: {
    id: optional(text("An item's ID, or a phase", { placeholder: "ID-or-phase" })),
    phase: optional(text("A phase's name, title or number", { placeholder: "PHASE" })),
  },

  async run({ id, phase: named }, { planRoot }): Promise<ShownItem | ShownPhase> {
    const query = named ?? id;
    if (query === undefined) {
      throw usageError("missing ID or phase", "Name what to show, as in H2.");
    }
    const plan = await loadPlan(planRoot);
    const meansItem = named === undefined &&
      (plan.knows(query) || (!findPhase(plan, query) && !/^(?:phase\s|\d+$)/i.test(query)));
    if (meansItem) return showItem(plan, query);
    const phase = requirePhase(plan, query);
    const rows = rowsByPhase({ phases: [phase], rows: plan.progress.rows }).get(phase)!;
    return { ...phaseView(phase), rows: rows.map(rowView) };
  },

  render: (result, style) =>
    "rows" in result ? renderPhase(result, style) : renderItem(result, style),
});

function renderItem({ id, item, archive, done }: ShownItem, style: Style): string {
  const shown = item ?? archive;
  if (!shown) return `${style.cyan(id)}  ${style.bold(done!.summary)}\n${style.dim("done")}`;
  const some = (ids: readonly string[]) =>
    ids.slice(0, 12).join(", ") + (ids.length > 12 ? ` and ${ids.length - 12} more` : "");
  const facts = [
    item ? (item.open ? item.status : "ticked") : shown.open ? "removed" : "done",
    item ? item.section : "archived",
    item && `BACKLOG.md:${item.span.start}`,
    shown.blockedBy.length > 0 && `waits for ${some(shown.blockedBy)}`,
    shown.children && `children: ${some(shown.children)}`,
  ];
  const icon = shown.priority === "unknown" ? "" : `${shown.priority} `;
  return [
    `${style.cyan(id)} ${icon}${style.bold(shown.title)}`,
    style.dim(facts.filter(Boolean).join(" · ")),
    ...shown.text ? ["", shown.text] : [],
  ].join("\n");
}

function renderPhase(phase: ShownPhase, style: Style): string {
  const { rows } = phase;
  const { done, total } = countSteps(rows);
  const steps = rows.map(({ step, status, name }) => [style.cyan(step), status, name]);
  return [
    `${style.bold(phaseLabel(phase))}  ${style.bar(done, total)}  ${done}/${total}`,
    phase.raw.split("\n").slice(1).join("\n").trim(),
    style.table(steps, { shrink: 2 }),
  ].filter(Boolean).join("\n\n");
}
