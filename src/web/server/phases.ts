import { rowView } from "../../plan/query/item_view.ts";
import { coveringEntry, type Phase } from "../../plan/progress/phase.ts";
import { countSteps, phaseOfStep, type Row } from "../../plan/progress/progress.ts";
import { citedIds, rowsByPhase, stepsWithoutRow } from "../../plan/progress/steps.ts";
import { overviewOf } from "../../plan/query/overview.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { openFolders } from "../../store/open/folders.ts";
import type { PlannedPhase, Project } from "../protocol.ts";

/** The active phases in their order, then the finished ones, the latest first, then rows of no phase. */
export async function readPhases({ root }: Project): Promise<PlannedPhase[]> {
  const plan = await loadPlan((await openFolders(root)).planRoot);
  const { activePhases } = overviewOf(plan);
  const finished = plan.phaseArchives.flatMap((file) => file.progress.phases).reverse();
  const groups = [
    ...rowsByPhase(plan.progress),
    ...rowsByPhase({ phases: finished, rows: plan.progress.rows }),
  ];
  const stepOf = (row: Row, phase?: Phase) => ({
    ...rowView(row),
    items: [...new Set(citedIds(row, phase))].filter((id) => plan.knows(id)),
  });
  const tabled = new Set(plan.progress.rows.map(({ step }) => step));
  const phases = groups.map(([phase, rows], index): PlannedPhase => ({
    name: phase.name,
    title: phase.title,
    state: activePhases[index]?.state ?? "done",
    ...countSteps(rows),
    ...phase.texts,
    steps: rows.map((row) => stepOf(row, phase)),
    missingSteps: activePhases[index] && stepsWithoutRow(phase, tabled)
      .map((step) => ({ step, name: coveringEntry(phase, step)?.name ?? "" })),
  }));
  const owned = new Set(groups.flatMap(([, rows]) => rows));
  const loose = plan.progress.rows.filter((row) => !owned.has(row));
  const numbers = new Set(loose.map(({ step }) => phaseOfStep(step)));
  return phases.concat(Array.from(numbers, (number): PlannedPhase => {
    const rows = loose.filter(({ step }) => phaseOfStep(step) === number);
    const { done, total } = countSteps(rows);
    return {
      name: number === undefined ? "Other steps" : `Phase ${number}`,
      title: "",
      state: done === total
        ? "done"
        : rows.some(({ status }) => status === "🔄")
        ? "running"
        : "paused",
      done,
      total,
      steps: rows.map((row) => stepOf(row)),
      // The row with which a new plan starts needs none.
      hasNoBlock: number !== "0" || done < total || undefined,
    };
  }));
}
