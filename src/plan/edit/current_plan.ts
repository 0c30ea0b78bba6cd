/** The plan as earlier planners of a revision have left it. */
import { localDate } from "../format/dates.ts";
import { PROGRESS } from "../format/paths.ts";
import type { Plan } from "../plan.ts";
import { type Elsewhere, Readiness } from "../query/readiness.ts";
import { currentProgress } from "./phase_blocks.ts";
import type { Revision } from "./revision.ts";

export function currentPlan(revision: Revision): Pick<Plan, "items" | "progress"> {
  const { plan, retiredIds } = revision;
  const written = revision.items.written();
  if (written.length + retiredIds.size === 0 && !revision.hasTouched(PROGRESS)) return plan;
  const items = new Map(plan.items);
  for (const id of retiredIds) items.delete(id);
  for (const { item } of written) items.set(item.id, item);
  return { items, progress: currentProgress(revision) };
}

export function readinessIn(revision: Revision, elsewhere?: Elsewhere): Readiness {
  return new Readiness(currentPlan(revision), { today: localDate(revision.now), elsewhere });
}
