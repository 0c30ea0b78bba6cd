/** Which steps cite each item. */
import { coveringEntry, type Phase } from "./phase.ts";
import type { Progress, Row } from "./progress.ts";
import { citedIds, rowsByPhase } from "./steps.ts";

/** A step of an active phase. */
export interface ItemStep {
  row: Row;
  phase: Phase;
  isRunningPhase: boolean;
}

interface ItemSteps {
  /** Its unfinished steps, those of a running phase first. */
  open: ItemStep[];
  /** Whether a step cites it as a whole, rather than a part such as `H1/2`, and all are finished. */
  areFinished: boolean;
}

const known = new WeakMap<Progress, Map<string, ItemSteps>>();

export function stepsOfItems(progress: Progress): ReadonlyMap<string, ItemSteps> {
  if (!known.has(progress)) known.set(progress, readSteps(progress));
  return known.get(progress)!;
}

function readSteps(progress: Progress): Map<string, ItemSteps> {
  const phases = [...rowsByPhase(progress)];
  const having = (status: Row["status"]) =>
    phases.filter(([, rows]) => rows.some((row) => row.status === status)).map(([phase]) => phase);
  // Between two steps none is running, yet the phase is under way.
  const running = having("🔄").length > 0 ? having("🔄") : having("✅");
  const phaseOf = new Map(
    phases.toReversed().flatMap(([phase, rows]) => rows.map((row) => [row, phase])),
  );
  const steps = new Map<string, ItemSteps>();
  const unfinished = new Set<string>();
  for (const row of progress.rows) {
    const phase = phaseOf.get(row);
    // The table keeps every step there ever was, and many cite nothing.
    if (!phase && !/[A-Za-z]\d/.test(row.name)) continue;
    for (const id of citedIds(row, phase)) {
      if (!steps.has(id)) steps.set(id, { open: [], areFinished: false });
      const own = steps.get(id)!;
      if (row.status === "✅") own.areFinished ||= !citesPart(id, row, phase);
      else {
        unfinished.add(id);
        if (phase) own.open.push({ row, phase, isRunningPhase: running.includes(phase) });
      }
    }
  }
  for (const id of unfinished) {
    const own = steps.get(id)!;
    own.areFinished = false;
    own.open.sort((a, b) => Number(b.isRunningPhase) - Number(a.isRunningPhase));
  }
  return steps;
}

function citesPart(id: string, { step, name }: Row, phase: Phase | undefined): boolean {
  const text = `${name} ${phase && coveringEntry(phase, step)?.text}`;
  return text.includes("/") && new RegExp(`\\b${id}/\\d`, "i").test(text);
}
