/** Which items the plan admits to have finished without a proof. */
import { PROGRESS } from "../format/paths.ts";
import { endingOf, mayHoldWaiver, readStepWaivers, waiverOf } from "../item/ending.ts";
import type { Plan } from "../plan.ts";

/** Each remark by which a done step calls an item unverified. */
export function stepWaivers(plan: Plan): { id: string; reason: string }[] {
  return [plan.file(PROGRESS), ...plan.phaseArchives].flatMap(({ text }) => readStepWaivers(text));
}

/** The items that were finished unverified, by their own ending or by their step's. */
export function unverifiedIds(plan: Plan): Set<string> {
  const hasAny = plan.itemArchives.some(({ text }) => mayHoldWaiver(text));
  const archived = Array.from(hasAny ? plan.archived.values() : [], ({ value }) => value)
    .filter((item) => mayHoldWaiver(item.written) && waiverOf(endingOf(item)) !== undefined);
  // Once the item is archived, its own ending has the last word.
  const byStep = stepWaivers(plan).filter(({ id }) => plan.items.has(id));
  return new Set([...archived, ...byStep].map(({ id }) => id));
}
