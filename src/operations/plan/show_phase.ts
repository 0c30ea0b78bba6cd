import { StepwellError } from "../../base/error.ts";
import { findPhase, type Plan } from "../../plan/plan.ts";
import type { Phase } from "../../plan/progress/phase.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { type PhaseView, phaseView } from "../item_view.ts";
import { defineOperation } from "../operation.ts";
import { text } from "../params.ts";

export const operation = defineOperation({
  summary: "Show one phase, active or archived.",
  examples: [],
  effect: "read",
  params: { phase: text("Name, title or number") },
  run: async ({ phase }, { planRoot }): Promise<PhaseView> =>
    phaseView(requirePhase(await loadPlan(planRoot), phase)),
});

export function requirePhase(plan: Plan, query: string): Phase {
  const found = findPhase(plan, query);
  if (found) return found.value;
  const active = plan.progress.phases.map(({ name }) => name).join(", ");
  throw new StepwellError("UNKNOWN_PHASE", `unknown phase: ${query}`, {
    hint: active ? `The active phases are ${active}.` : "`stepwell plan-phase` plans one.",
  });
}
