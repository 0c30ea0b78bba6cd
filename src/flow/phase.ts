/** Keeps the steps of a joined phase in line with the flow. */
import { quote, StepwellError } from "../base/error.ts";
import type { Revision } from "../plan/edit/revision.ts";
import { updateProgress } from "../plan/edit/update_progress.ts";
import type { StatusIcon } from "../plan/format/vocabulary.ts";
import { writeStepRemark } from "../plan/item/ending.ts";
import type { Progress } from "../plan/progress/progress.ts";
import { citedIds, matchPhase, rowsByPhase, stepsWithoutRow } from "../plan/progress/steps.ts";
import { refusal } from "./errors.ts";
import type { FlowState, JoinedPhase } from "./state.ts";

/** What a transition did to the plan. */
export interface PlanEffect {
  steps: { step: string; status: StatusIcon }[];
  /** Whether the phase was archived. */
  completedPhase: boolean;
}

/** The phase's steps that are not done: those of the table, then those only in its scope. */
export function milestonesOf(progress: Progress, query: string): JoinedPhase {
  const phase = matchPhase(progress.phases, query);
  if (!phase) {
    const active = progress.phases.map(({ name }) => name).join(", ") || "none";
    throw new StepwellError("UNKNOWN_PHASE", `${quote(query)} is no active phase`, {
      hint: `Active phases: ${active}. \`stepwell plan-phase\` plans another.`,
    });
  }
  const rows = rowsByPhase(progress).get(phase)!.filter(({ status }) => status !== "✅");
  const rowless = stepsWithoutRow(phase, new Set(progress.rows.map(({ step }) => step)));
  const steps = [...new Set([...rows.map(({ step }) => step), ...rowless])];
  if (steps.length === 0) {
    throw refusal(`${phase.name} has no step left to do`, "`stepwell plan-phase` adds steps.");
  }
  const odd = steps.find((step) => /^$|,|(?:^|\s)#/.test(step));
  if (odd !== undefined) {
    throw refusal(`the step ${quote(odd)} cannot be a milestone`, "Give it a number such as 3.1.");
  }
  return { phase: phase.name, steps };
}

/** Sets the steps that the transition finishes, starts, blocks or resumes. */
export function updateSteps(
  revision: Revision,
  { before, after }: { before: FlowState; after: FlowState },
): PlanEffect {
  const wanted: [string | undefined, StatusIcon][] = [];
  if (after.status === "DONE" || after.milestone > before.milestone) {
    wanted.push([before.plan?.step, "✅"]);
  }
  if (after.status === "RUNNING") wanted.push([after.plan?.step, "🔄"]);
  if (after.status === "BLOCKED") wanted.push([after.plan?.step, "⛔"]);

  const effect: PlanEffect = { steps: [], completedPhase: false };
  for (const [step, status] of wanted) {
    // A step that someone has finished meanwhile stays finished.
    if (step === undefined || isDone(revision, step)) continue;
    const outcome = updateProgress(revision, { phase: after.plan!.phase, steps: [step], status });
    effect.steps.push({ step, status });
    effect.completedPhase ||= outcome.completedPhase;
  }
  return effect;
}

/** What there is to cite for the checks of the items that a step finishes. */
export function citationsFor(revision: Revision, { phase, step }: JoinedPhase): string[] {
  if (step === undefined || isDone(revision, step)) return [];
  const { progress, items } = revision.plan;
  const row = progress.rows.find((row) => row.step === step) ?? { step, name: "" };
  return citedIds(row, matchPhase(progress.phases, phase)).flatMap((id) => {
    const item = items.get(id);
    return item && writeStepRemark(id, revision.finish(item)) || [];
  });
}

function isDone({ plan }: Revision, step: string): boolean {
  return plan.progress.rows.find((row) => row.step === step)?.status === "✅";
}
