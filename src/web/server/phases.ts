import { rowView } from "../../operations/item_view.ts";
import { countSteps } from "../../plan/progress/progress.ts";
import { citedIds, rowsByPhase } from "../../plan/progress/steps.ts";
import { overviewOf } from "../../plan/query/overview.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { foldersOf } from "../../store/plan/location.ts";
import type { PlannedPhase, Project } from "../protocol.ts";

/** The active phases in their order, then the finished ones, the latest first. */
export async function readPhases({ root }: Project): Promise<PlannedPhase[]> {
  const plan = await loadPlan(foldersOf(root).planRoot);
  const { activePhases } = overviewOf(plan);
  const finished = plan.phaseArchives.flatMap((file) => file.progress.phases).reverse();
  const groups = [
    ...rowsByPhase(plan.progress),
    ...rowsByPhase({ phases: finished, rows: plan.progress.rows }),
  ];
  return groups.map(([phase, rows], index) => ({
    name: phase.name,
    title: phase.title,
    state: activePhases[index]?.state ?? "done",
    ...countSteps(rows),
    ...phase.texts,
    steps: rows.map((row) => ({
      ...rowView(row),
      items: [...new Set(citedIds(row, phase))].filter((id) => plan.knows(id)),
    })),
  }));
}
