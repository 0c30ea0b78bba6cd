/** Whether a local copy must be fetched. A fresh one costs two small files more than a local plan. */
import type { SharedPlan } from "../sharing.ts";
import { hasOldCopyChanged } from "./notices.ts";
import { isFresh, readState } from "./state.ts";

/** A remote that does not answer is an error only if the clone has no copy yet. */
export async function refreshIfOld(
  plan: SharedPlan,
  maxAgeMs: number | undefined,
): Promise<boolean> {
  const state = readState(plan);
  const isBackInCode = state.hasLeft && !plan.isConfigured;
  if (isFresh(plan, state, maxAgeMs) && !isBackInCode) return false;
  await (await import("./refresh.ts")).refresh(plan, { maxAgeMs, isGuess: false });
  return true;
}

export function prepare(
  codeRoot: string,
  plan: SharedPlan,
  { writes }: { writes: boolean },
): Promise<boolean> {
  // Plan files that have newly appeared among the code may mean that the team has left.
  if (!plan.isConfigured && hasOldCopyChanged(codeRoot, plan)) return refreshIfOld(plan, 0);
  // A write learns of newer commits by its push.
  return refreshIfOld(plan, writes ? Infinity : undefined);
}
