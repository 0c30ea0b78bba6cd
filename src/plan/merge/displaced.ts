import { holdsItems } from "../format/paths.ts";
import type { PlanFile } from "../plan.ts";
import { itemKey, phaseKey, stepKey } from "./pieces.ts";
import { mapThree, SIDES, type Three } from "./three_way.ts";

/**
 * The keys of the items, steps and phases that a side has given another number, as one does to
 * settle a conflict. What now has the old number there is something else, and the other side's
 * edits were not meant for it.
 */
export function displacedKeys(files: Three<PlanFile>): Set<string> {
  const names = mapThree(files, namesByKey);
  return new Set(SIDES.flatMap((side) => {
    const added = new Set(
      [...names[side]].flatMap(([key, name]) => names.base.has(key) ? [] : name),
    );
    return [...names.base]
      .filter(([key, name]) => added.has(name) && (names[side].get(key) ?? name) !== name)
      .map(([key]) => key);
  }));
}

function namesByKey(file: PlanFile): Map<string, string> {
  if (holdsItems(file.path)) {
    return new Map(file.backlog.items.map((item) => [itemKey(item), item.title]));
  }
  const { rows, phases } = file.progress;
  return new Map([
    ...rows.map(({ step, name }) => [stepKey(step), `step ${name}`] as const),
    ...phases.map((phase) => [phaseKey(phase), `phase ${phase.title}`] as const),
  ]);
}
