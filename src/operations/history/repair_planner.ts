import { StepwellError } from "../../base/error.ts";
import type { FinishedMerges } from "../../git/merge_history.ts";
import { combined } from "../../markdown/rebase.ts";
import { repairPlan, type Repairs } from "../../plan/edit/repair.ts";
import type { RepairOptions } from "../../plan/edit/repair_remedies.ts";
import { revise, type Revised, type Revision } from "../../plan/edit/revision.ts";
import type { Plan } from "../../plan/plan.ts";
import type { Siblings } from "../../store/plan/siblings.ts";

export interface RepairGround extends RepairOptions {
  /** The plan from which `merges` was worked out. */
  seen: Plan;
  merges: FinishedMerges;
  siblings: Siblings;
}

/**
 * Repairs the plan as it is once its merges are finished, since only git knows which of two H4 a
 * reference meant. The edits of both go into `revision`, and so do the new IDs and finished items.
 */
export function repairAfterMerges(revision: Revision, ground: RepairGround): Revised<Repairs> {
  const { seen, merges, siblings } = ground;
  const hasMerges = merges.changes.length > 0;
  if (hasMerges && !isSame(seen, revision.plan)) {
    throw new StepwellError("STALE_PLAN", "stale plan: it was changed while git was being read", {
      hint: "Nothing was written. Run the command again.",
    });
  }
  const attempt = (citations?: ReadonlyMap<string, string>) =>
    revise(
      hasMerges ? merges.plan : revision.plan,
      {
        now: revision.now,
        reservedIds: () => siblings.reservedIds(),
        isNamedElsewhere: (id) => siblings.isInView(id),
        citations,
      },
      (inner) => repairPlan(inner, ground),
    );
  let revised = attempt();
  const citations = new Map(revised.finished.flatMap((item) => {
    const citation = revision.finish(item);
    return citation ? [[item.id, citation]] : [];
  }));
  if (citations.size > 0) revised = attempt(citations);

  const changes = combined([...merges.changes, ...revised.changes]);
  changes.forEach((change) => revision.include(change));
  revised.newIds.forEach((id) => revision.ids.take(id));
  revised.warnings.forEach((warning) => revision.warnings.push(warning));
  return { ...revised, changes };
}

function isSame(one: Plan, other: Plan): boolean {
  return one.files.size === other.files.size &&
    [...one.files].every(([path, { text }]) => other.files.get(path)?.text === text);
}
