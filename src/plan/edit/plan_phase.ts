import { quote, StepwellError } from "../../base/error.ts";
import { plural } from "../../base/words.ts";
import { PROGRESS } from "../format/paths.ts";
import { type Phase, phaseLabel } from "../progress/phase.ts";
import { phaseOfStep } from "../progress/progress.ts";
import { matchPhase } from "../progress/steps.ts";
import { oneLine, requiredTitle } from "./caller_text.ts";
import {
  addPhase,
  addScopeEntries,
  archivedPhases,
  currentProgress,
  type PlanStep,
  retitlePhase,
  setPhaseText,
} from "./phase_blocks.ts";
import { addRows } from "./progress_table.ts";
import type { Revision } from "./revision.ts";

interface PhasePlan {
  /** `Phase N` or `Phase N — Title`. By default the phase of the first step's number. */
  phase?: string;
  steps: readonly PlanStep[];
  goal?: string;
  acceptance?: string;
}

/** Plans a new phase, or more steps for an active one. Every step starts open. */
export function planPhase(revision: Revision, request: PhasePlan): Phase {
  const { number, title } = readPhaseArgument(request.phase || impliedPhase(request.steps));
  const name = `Phase ${number}`;
  const progress = currentProgress(revision);
  let phase = matchPhase(progress.phases, name);
  if (!phase) refuseArchived(revision, name);

  const taken = new Set([...progress.rows, ...phase?.scope ?? []].map(({ step }) => step));
  const steps = checkedSteps(request.steps, { number, taken });
  const goal = oneLine("goal", request.goal ?? "");
  const acceptance = oneLine("acceptance", request.acceptance ?? "");
  revision.file(PROGRESS, `plan ${plural(steps.length, "step")} of ${name}`);
  addRows(revision, progress, steps.map((step) => ({ ...step, status: "⬜" })));
  if (!phase) return addPhase(revision, { name, title, goal, acceptance, steps });

  if (phase.scopeEnd === undefined) {
    throw new StepwellError("MISSING_SCOPE", `${name} has no scope label to add steps to`, {
      hint: `Add the line "**Scope (Steps):**" to its block in ${PROGRESS}.`,
    });
  }
  if (phase.title === "") phase = retitlePhase(revision, phase, title);
  else if (title !== "" && title !== phase.title) {
    revision.warnings.push(`The steps join ${phaseLabel(phase)}, which keeps its title.`);
  }
  if (acceptance) phase = setPhaseText(revision, phase, { key: "acceptance", value: acceptance });
  if (goal) phase = setPhaseText(revision, phase, { key: "goal", value: goal });
  return addScopeEntries(revision, phase, steps);
}

/** Reads `3`, `Phase 3` or `Phase 3 — Title`. The title is the caller's text, never structure. */
export function splitPhaseArgument(text: string): { number: string; title: string } | undefined {
  const [, number, title = ""] = /^(?:phase\s+)?(\d{1,9})(?:(?:\s+(?:[—–]|--?)|:)\s+(.+))?$/is
    .exec(oneLine("phase", text)) ?? [];
  return number === undefined
    ? undefined
    : { number, title: title && requiredTitle("title", title) };
}

export function refuseArchived(revision: Revision, query: string): void {
  const archived = matchPhase(archivedPhases(revision), query);
  if (!archived) return;
  throw new StepwellError("PHASE_ARCHIVED", `${phaseLabel(archived)} is already archived`, {
    hint: "Phase numbers are never reused. Plan further work as a new phase.",
  });
}

export function refuseRepeatedSteps(steps: readonly string[]): void {
  if (steps.length === 0) {
    throw new StepwellError("INVALID_STEP", "missing steps", { hint: "Give at least one step." });
  }
  const seen = new Set<string>();
  const repeated = steps.find((step) => seen.size === seen.add(step).size);
  if (repeated === undefined) return;
  throw new StepwellError("INVALID_STEP", `duplicate step: ${repeated}`, {
    hint: "Name each step once.",
  });
}

function impliedPhase([first]: readonly PlanStep[]): string {
  const number = phaseOfStep(first?.step.trim() ?? "");
  if (number !== undefined) return number;
  throw new StepwellError("INVALID_STEP", `invalid step number: ${quote(first?.step ?? "")}`, {
    hint: 'Start each step with its number, as in "3.1 Overdue list".',
  });
}

function readPhaseArgument(text: string): { number: string; title: string } {
  const parts = splitPhaseArgument(text);
  if (parts) return parts;
  throw new StepwellError("INVALID_PHASE", `invalid phase: ${quote(text)}`, {
    hint: 'Write it as "Phase 3" or "Phase 3 — Title".',
  });
}

function checkedSteps(
  given: readonly PlanStep[],
  { number, taken }: { number: string; taken: ReadonlySet<string> },
): PlanStep[] {
  refuseRepeatedSteps(given.map(({ step }) => step.trim()));
  return given.map((entry) => {
    const step = entry.step.trim();
    if (!new RegExp(`^${number}\\.\\d+$`).test(step)) {
      throw new StepwellError("INVALID_STEP", `step ${quote(step)} is not of Phase ${number}`, {
        hint: `Number its steps ${number}.1, ${number}.2 and so on.`,
      });
    }
    if (taken.has(step)) {
      throw new StepwellError("INVALID_STEP", `step ${step} already exists`, {
        hint: "Step numbers are never reused; `stepwell progress` lists those in use.",
      });
    }
    return { step, name: requiredTitle(`name for step ${step}`, entry.name) };
  });
}
