import type { Plan } from "../../plan/plan.ts";
import type { Listed } from "../../plan/query/filter.ts";
import { Readiness } from "../../plan/query/readiness.ts";
import { surveyWorktrees } from "../../project/claims.ts";
import { Siblings } from "../../store/plan/siblings.ts";

/** What can be started in this worktree, the best first. */
export async function readyItems(
  plan: Plan,
  { planRoot, today }: { planRoot: string; today: string },
): Promise<(Listed & { plan: Plan; reason: string })[]> {
  const elsewhere = (await surveyWorktrees(planRoot))(plan, new Siblings(planRoot));
  return new Readiness(plan, { today, elsewhere }).ranked()
    .map((ready) => ({ ...ready, plan, isArchived: false }));
}
