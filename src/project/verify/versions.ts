/** The project as it was at the merge base, and as it is now. Both are read here and only here. */
import { findRepository } from "../../git/repository.ts";
import { Plan } from "../../plan/plan.ts";
import { type CheckDefinitions, definitionsAt, definitionsIn } from "../../proof/changed_checks.ts";
import { planAt } from "../../store/past/local_plan.ts";
import { loadPlan } from "../../store/plan/load.ts";
import type { Folders } from "../../store/plan/location.ts";

export interface Version extends CheckDefinitions {
  plan: Plan;
}

export interface Versions {
  base: Version;
  head: Version;
  /** Whether the trunk shares this plan. Any other, the branch may have written as it likes. */
  isTeams: boolean;
  /** Set if the project has moved since the base. Both folders start at the repository's top. */
  move?: { from: string; to: string };
}

/** The head is the working tree, with whatever is not yet committed. */
export async function readVersions(
  { codeRoot, planRoot, store }: Folders,
  { commit, trunk }: { commit: string; trunk: string },
): Promise<Versions> {
  const { top, prefix } = findRepository(codeRoot)!;
  const isTeams = !!await store.trunk?.isSharedAt(trunk);
  const [earlier, plan] = await Promise.all([
    isTeams ? store.planAt(commit) : planAt(codeRoot, commit),
    loadPlan(planRoot),
  ]);
  const from = earlier.formerFolder?.replace(/\/$/, "") ?? prefix;
  const then = await definitionsAt({ top, prefix: from }, commit);
  return {
    base: { ...then, plan: new Plan(earlier.files, plan) },
    head: { ...definitionsIn(codeRoot), plan },
    isTeams,
    move: from === prefix ? undefined : { from, to: prefix },
  };
}
