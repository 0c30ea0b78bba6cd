import { groupBy } from "../../base/groups.ts";
import { headingText } from "../../markdown/lines.ts";
import { type Priority, PRIORITY_ICONS } from "../format/vocabulary.ts";
import type { Plan } from "../plan.ts";
import { type Phase, readPhaseHeading } from "../progress/phase.ts";
import { countSteps, phaseOfStep, type Row } from "../progress/progress.ts";
import { rowsByPhase } from "../progress/steps.ts";

/** How far one phase has come. */
export interface PhaseProgress {
  name: string;
  title: string;
  state: "done" | "running" | "paused" | "planned";
  done: number;
  total: number;
}

/** Where the work stands, and what the method says comes next. */
export interface Overview {
  openByPriority: Record<Priority, number>;
  runningSteps: Row[];
  runningPhases: Phase[];
  next: { row: Row; phase: Phase } | undefined;
  activePhases: PhaseProgress[];
}

export function overviewOf({ backlog, progress }: Plan): Overview {
  const openByPriority = Object.fromEntries(
    [...PRIORITY_ICONS, "unknown"].map((priority) => [priority, 0]),
  ) as Record<Priority, number>;
  backlog.items.forEach((item) => item.open && openByPriority[item.priority]++);

  const owned = [...rowsByPhase(progress)];
  const running = owned.filter(([, rows]) => rows.some(({ status }) => status === "🔄"));
  return {
    openByPriority,
    runningSteps: progress.rows.filter(({ status }) => status === "🔄"),
    runningPhases: running.map(([phase]) => phase),
    next: firstOpenStep(running) ?? firstOpenStep(owned),
    activePhases: owned.map(([phase, rows]) => progressOf(phase, rows, activeState(rows))),
  };
}

/** The archived phases that have rows in the table, oldest first. */
export function finishedPhases(plan: Plan): PhaseProgress[] {
  const rows = groupBy(plan.progress.rows, ({ step }) => phaseOfStep(step));
  return plan.phaseArchives
    .flatMap((file) =>
      file.outline.filter(({ kind }) => kind === "h3")
        .map(({ start }) => readPhaseHeading(headingText({ text: file.lineAt(start) })))
    )
    .filter(({ number }) => number !== undefined && rows.has(number))
    .map((phase) => progressOf(phase, rows.get(phase.number)!, "done"));
}

function progressOf(
  { name, title }: Pick<Phase, "name" | "title">,
  rows: readonly Row[],
  state: PhaseProgress["state"],
): PhaseProgress {
  return { name, title, state, ...countSteps(rows) };
}

function activeState(rows: readonly Row[]): PhaseProgress["state"] {
  if (rows.some(({ status }) => status === "🔄")) return "running";
  return rows.every(({ status }) => status === "⬜") ? "planned" : "paused";
}

function firstOpenStep(phases: readonly [Phase, Row[]][]): Overview["next"] {
  let next: Overview["next"];
  for (const [phase, rows] of phases) {
    const row = rows.find(({ status }) => status === "⬜");
    if (row && row.line < (next?.row.line ?? Infinity)) next = { row, phase };
  }
  return next;
}

/** `done` out of `total`. */
export interface Share {
  done: number;
  total: number;
  percent: number;
}

export function shareOf({ done, total }: Omit<Share, "percent">): Share {
  return { done, total, percent: total === 0 ? 0 : Math.round(100 * done / total) };
}
