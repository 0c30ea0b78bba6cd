import { requirePhase } from "../../plan/plan.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { type PhaseView, phaseView } from "../../plan/query/item_view.ts";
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
