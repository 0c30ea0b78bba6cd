import { StepwellError } from "../../base/error.ts";
import type { FinishedMerges } from "../../reconcile/unfinished_merges.ts";
import type { FileChange } from "../../markdown/edit.ts";
import { combined } from "../../markdown/rebase.ts";
import { revise, type Revision } from "../../plan/edit/revision.ts";
import type { Grounds } from "../../plan/item/ending.ts";
import type { MergeAction, MergeLeftover } from "../../plan/merge/finish_merge.ts";
import type { Plan } from "../../plan/plan.ts";
import type { RepairOptions } from "../../plan/repair/remedies.ts";
import { type Mend, newFault, repairPlan, type Repairs } from "../../plan/repair/repair.ts";
import type { Siblings } from "../../store/plan/siblings.ts";

export interface RepairGround extends RepairOptions {
  /** The plan from which `merges` was worked out. */
  seen: Plan;
  merges: FinishedMerges;
  siblings: Siblings;
}

/** What a repair comes to. */
export interface Repaired {
  actions: (Mend | MergeAction)[];
  skipped: (MergeLeftover | Repairs["skipped"][number])[];
  changes: FileChange[];
  plan: Plan;
}

/**
 * Repairs the plan as it is once its merges are finished, since only git knows which of two H4 a
 * reference meant. The edits of both go into `revision`, and so do the new IDs and finished items.
 * If they would leave a new fault, there are none.
 */
export function repairAfterMerges(revision: Revision, ground: RepairGround): Repaired {
  const { seen, merges, siblings } = ground;
  const hasMerges = merges.changes.length > 0;
  if (hasMerges) requireUnchanged(seen, revision.plan);
  const options = {
    now: revision.now,
    reservedIds: () => siblings.reservedIds(),
  };
  const attempt = (grounds?: ReadonlyMap<string, Grounds>) =>
    revise(
      hasMerges ? merges.plan : revision.plan,
      { ...options, grounds },
      (inner) => repairPlan(inner, { ...ground, splitItems: merges.splitItems }),
    );
  let revised = attempt();
  const skipped = [...merges.skipped, ...revised.value.skipped];
  const fault = newFault(revision.plan, revised.plan);
  if (fault) {
    const reason = `the repair would make the plan worse: ${fault.message}. ` +
      "Mend by hand what `stepwell validate` reports.";
    const refusal = { code: fault.code, file: fault.file, reason };
    return { actions: [], skipped: [refusal], changes: [], plan: revision.plan };
  }
  const grounds = new Map(revised.finished.map((item) => [item.id, revision.finish(item)]));
  if (grounds.size > 0) revised = attempt(grounds);

  const changes = combined([...merges.changes, ...revised.changes]);
  changes.forEach((change) => revision.include(change));
  revised.newIds.forEach((id) => revision.ids.take(id));
  revised.warnings.forEach((warning) => revision.warnings.push(warning));
  const actions = [...merges.actions, ...revised.value.mended];
  return { actions, skipped, changes, plan: revised.plan };
}

function requireUnchanged(seen: Plan, present: Plan): void {
  if (isSame(seen, present)) return;
  throw new StepwellError("STALE_PLAN", "stale plan: it was changed while git was being read", {
    hint: "Nothing was written. Run the command again.",
  });
}

function isSame(one: Plan, other: Plan): boolean {
  return one.files.size === other.files.size &&
    [...one.files].every(([path, { text }]) => other.files.get(path)?.text === text);
}
