import type { Plan } from "../plan.ts";
import { conflictMarkers } from "./validate.ts";

/** What a reader adds to its result. */
export interface Damaged {
  /** Why the plan has two answers to some questions. Absent if it has not. */
  damage?: string[];
}

const DOUBLED_SHOWN = 5;

/** The faults that would make a reader pass off one of two versions as fact. */
export function damageOf(plan: Plan): string[] | undefined {
  const { backlog: { items: all }, items } = plan;
  const doubled = all.length > items.size ? all.filter((item) => items.get(item.id) !== item) : [];
  const damage = [
    ...conflictMarkers(plan).slice(0, 1).map(({ file, line }) =>
      `${file}:${line} has an unresolved merge conflict, so this may show one side or both`
    ),
    ...doubled.slice(0, DOUBLED_SHOWN).map(({ id, line }) =>
      `two items have the ID ${id}, on lines ${items.get(id)!.line} and ${line} of BACKLOG.md`
    ),
  ];
  return damage.length > 0
    ? [...damage, "`stepwell validate` says how to mend the plan"]
    : undefined;
}
