import { transact } from "../../store/journal/transaction.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { type Context, defineOperation } from "../operation.ts";
import { choice } from "../params.ts";
import { structured, writeParams } from "../plan_params.ts";
import { distanceWhenClean } from "./branch_distance.ts";
import { previewPull, pull } from "./pull.ts";
import { previewPush, push } from "./push.ts";
import type { SyncResult } from "./sync_result.ts";
import { syncStatus } from "./sync_status.ts";
import { renderSync } from "./sync_text.ts";

export const operation = defineOperation({
  summary: "Compare git worktrees, merge the trunk into this one, or fast-forward the trunk to it.",
  details:
    "The trunk is the branch of the main worktree; no remote is involved. A pull merges the " +
    "plan by item, with or without `setup git`, and is taken back if anything conflicts.",
  examples: ["stepwell sync status", "stepwell sync pull --apply", "stepwell sync push --apply"],
  effect: "run",
  positionals: ["direction"],
  params: {
    direction: choice("Pull from the trunk, push to it, or compare with it", {
      values: ["pull", "push", "status"],
    }),
    dryRun: writeParams.dryRun,
    structured,
  },

  async run({ direction, dryRun = true }, context): Promise<SyncResult> {
    requirePlan(context.planRoot);
    if (direction === "status") return await syncStatus(context.codeRoot);
    return dryRun ? await preview(direction, context) : await apply(direction, context);
  },

  render: renderSync,
  failure: (result) => result.ok ? undefined : { ...result.error, hint: "Nothing was changed." },
  awaitsApply(result) {
    if (!result.ok || !result.direction || !result.dryRun) return false;
    return result.direction === "pull"
      ? result.behind > 0
      : result.preconditionMet && result.ahead > 0;
  },
});

async function preview(direction: "pull" | "push", { codeRoot }: Context): Promise<SyncResult> {
  const distance = await distanceWhenClean(codeRoot);
  return direction === "pull"
    ? { direction, dryRun: true, ...distance.ok ? previewPull(distance) : distance }
    : { direction, dryRun: true, ...distance.ok ? await previewPush(distance) : distance };
}

/** Under the lock, no write to the plan comes between the check for a clean tree and the merge. */
function apply(direction: "pull" | "push", { codeRoot, now }: Context): Promise<SyncResult> {
  return transact(codeRoot, async (): Promise<SyncResult> => {
    const distance = await distanceWhenClean(codeRoot);
    return direction === "pull"
      ? {
        direction,
        dryRun: false,
        ...distance.ok ? await pull(codeRoot, distance, now()) : distance,
      }
      : { direction, dryRun: false, ...distance.ok ? await push(codeRoot, distance) : distance };
  });
}
