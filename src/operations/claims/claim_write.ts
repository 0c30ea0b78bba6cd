/** What the writes that concern claims have in common. */
import { usageError } from "../../base/error.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Elsewhere } from "../../plan/query/readiness.ts";
import { actorOf, type ActorRequest } from "../../project/actor.ts";
import { recordReleases, surveyClaims } from "../../project/claims.ts";
import type { Planner } from "../../project/write.ts";
import { requirePlan } from "../../store/plan/load.ts";
import type { Context } from "../operation.ts";
import type { Workspace } from "../plan_edit.ts";
import { runWrite, type WriteInput, type WriteResult } from "../writing.ts";

/**
 * A write that needs to know who calls, and what the other worktrees hold. `isAnonymous` spares it
 * asking git for a name that it has no use for.
 */
export async function runClaimWrite<Facts extends object>(
  input: WriteInput & ActorRequest & { isAnonymous?: boolean },
  context: Context,
  planner: (workspace: Workspace) => ReturnType<Planner<Facts>>,
): Promise<WriteResult<Facts>> {
  const { planRoot, mayFillPlaceholders } = context;
  requirePlan(planRoot);
  const [survey, actor] = await Promise.all([
    surveyClaims(context),
    actorOf(context, input.isAnonymous ? { assignee: "nobody" } : input),
  ]);
  let released: Item[] = [];
  const result = await runWrite(input, context, (revision, siblings) => {
    let known: Elsewhere | undefined;
    const elsewhere = () => known ??= survey(revision.plan, siblings);
    released = [];
    return planner({ revision, elsewhere, released, actor, mayFillPlaceholders });
  });
  if (result.applied) await recordReleases(planRoot, released);
  return result;
}

/** In a script, a blank ID is an unset variable; from a model, it is a placeholder. */
export function refuseBlankId({ id }: { id?: string }, { mayFillPlaceholders }: Context): void {
  if (id?.trim() !== "" || mayFillPlaceholders) return;
  throw usageError("the ID is blank", "Give an ID, or leave it out for the item that you hold.");
}
