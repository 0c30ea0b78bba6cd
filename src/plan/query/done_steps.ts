import type { Plan } from "../plan.ts";
import { phaseOfStep } from "../progress/progress.ts";
import { citedIds, rowsByPhase } from "../progress/steps.ts";

/** The IDs that are cited by the steps which are done in `after`, and were not in `before`. */
export function idsOfDoneSteps(before: Plan, after: Plan): Set<string> {
  const isDone = ({ status }: { status: string }) => status === "✅";
  const wereDone = new Set(before.progress.rows.filter(isDone).map(({ step }) => step));
  const rows = after.progress.rows.filter((row) => isDone(row) && !wereDone.has(row.step));
  if (rows.length === 0) return new Set();
  const steps = new Set(rows.map(({ step }) => step));
  const numbers = new Set(rows.map(({ step }) => phaseOfStep(step)));
  const archived = after.phaseArchives.flatMap(({ progress }) => progress.phases)
    .filter(({ number }) => numbers.has(number));
  const phases = [...after.progress.phases, ...archived];
  // A step counts with what it cited before, too, so that rewording it frees no item.
  const cited = [...rowsByPhase(before.progress), ...rowsByPhase({ phases, rows })].flatMap((
    [phase, own],
  ) => own.filter(({ step }) => steps.has(step)).flatMap((row) => citedIds(row, phase)));
  return new Set([...cited, ...rows.flatMap((row) => citedIds(row, undefined))]);
}
