/** The project as it was at the merge base, and as it is now. Both are read here and only here. */
import { findRepository } from "../../git/repository.ts";
import { Plan } from "../../plan/plan.ts";
import { type CheckDefinitions, definitionsAt, definitionsIn } from "../../proof/changed_checks.ts";
import { loadPlan } from "../../store/plan/load.ts";
import type { Folders } from "../../store/plan/location.ts";

export interface Version extends CheckDefinitions {
  plan: Plan;
}

export interface Versions {
  base: Version;
  head: Version;
  /** Set if the project has moved since the base. Both folders start at the repository's top. */
  move?: { from: string; to: string };
}

/** The head is the working tree, with whatever is not yet committed. */
export async function readVersions(
  { codeRoot, planRoot, store }: Folders,
  commit: string,
): Promise<Versions> {
  const { top, prefix } = findRepository(codeRoot)!;
  const [earlier, plan] = await Promise.all([store.planAt(commit), loadPlan(planRoot)]);
  const from = earlier.formerFolder?.replace(/\/$/, "") ?? prefix;
  const then = await definitionsAt({ top, prefix: from }, commit);
  return {
    base: { ...then, plan: new Plan(earlier.files, plan) },
    head: { ...definitionsIn(codeRoot), plan },
    move: from === prefix ? undefined : { from, to: prefix },
  };
}
