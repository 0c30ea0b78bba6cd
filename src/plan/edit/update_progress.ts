import { quote, StepwellError } from "../../base/error.ts";
import { PROGRESS } from "../format/paths.ts";
import type { StatusIcon } from "../format/vocabulary.ts";
import { asStepWords, writeStepRemark } from "../item/ending.ts";
import { coveringEntry, type Phase, readPhaseHeading } from "../progress/phase.ts";
import {
  displacedStatus,
  isStepNumber,
  phaseOfStep,
  type Progress,
  type Row,
} from "../progress/progress.ts";
import { citedIds, matchPhase, queriedNumber, rowsOf, stepsWithoutRow } from "../progress/steps.ts";
import { oneLine, requiredTitle, withoutPrefix } from "./caller_text.ts";
import {
  addPhase,
  addScopeEntries,
  archivedPhases,
  archivePhase,
  currentProgress,
  type PlanStep,
  type Remark,
  remarkOnStep,
  retitlePhase,
} from "./phase_blocks.ts";
import { refuseArchived, refuseRepeatedSteps, splitPhaseArgument } from "./plan_phase.ts";
import { addRows, setRowStatus } from "./progress_table.ts";
import type { Revision } from "./revision.ts";

interface ProgressUpdate {
  /** By default the phase of the first step. */
  phase?: string;
  steps: readonly string[];
  status: StatusIcon;
  /** Renames the phase. */
  title?: string;
  /** These two say how the phase was verified, if the update completes it. */
  note?: string;
  checkpoint?: string;
}

interface ProgressOutcome {
  /** The name of the phase that was meant. */
  phaseName: string;
  completedPhase: boolean;
}

const NOTE_NOT_KEPT = "A note or checkpoint is kept only by the update that ends a phase.";

interface Target extends PlanStep {
  row: Row | undefined;
}

/** Sets the status of steps. The update that leaves a phase no work also archives it. */
export function updateProgress(revision: Revision, request: ProgressUpdate): ProgressOutcome {
  const { status } = request;
  const steps = request.steps.map((step) => oneLine("step", step));
  refuseRepeatedSteps(steps);
  const verification = verificationOf(request);
  const progress = currentProgress(revision);
  const rows = new Map(progress.rows.toReversed().map((row) => [row.step, row]));
  steps.forEach((step) => refuseAmbiguous(step, progress.rows));
  const named = request.phase?.trim() ? request.phase : impliedPhase(steps[0]!, progress);
  let phase = matchPhase(progress.phases, named);
  if (!phase) {
    return updateWithoutBlock(revision, { ...request, phase: named, steps }, { progress, rows });
  }

  const targets = steps.map((step) => targetIn(phase!, step, rows.get(step)));
  revision.file(PROGRESS, `set ${steps.join(", ")} to ${status}`);
  writeRows(revision, progress, { targets, status });
  const citations = status === "✅" ? finishCitedItems(revision, phase, targets) : [];
  if (request.title?.trim()) phase = retitlePhase(revision, phase, titleFor(phase.name, request));

  const completedPhase = status === "✅" && !hasWorkLeft(phase, progress.rows, new Set(steps));
  if (completedPhase) {
    for (
      const { step, status } of rowsOf(phase, progress.rows)
    ) {
      if (status !== "unknown" || steps.includes(step)) continue;
      revision.warnings.push(
        `Step ${step} has an unknown status, which does not keep its phase open.`,
      );
    }
    const cited = citations.map(({ text }) => text);
    archivePhase(revision, phase, [verification, ...new Set(cited)].filter(Boolean).join("; "));
  } else {
    const uncovered = targets.filter(({ step }) => !coveringEntry(phase!, step));
    phase = addScopeEntries(revision, phase, uncovered);
    for (const citation of citations) phase = remarkOnStep(revision, phase, citation);
    if (verification) revision.warnings.push(NOTE_NOT_KEPT);
  }
  return { phaseName: phase.name, completedPhase };
}

/** Only a step that exists implies a phase, so that a slip of the pen cannot start one. */
function impliedPhase(step: string, { phases, rows }: Progress): string {
  const number = phaseOfStep(step);
  const covering = phases.filter((phase) => coveringEntry(phase, step));
  const phase = covering.find((phase) => phase.number === number) ?? covering[0];
  if (phase) return phase.name;
  if (number !== undefined && rows.some((row) => row.step === step)) return number;
  throw new StepwellError("UNKNOWN_STEP", `unknown step: no phase has the step ${quote(step)}`, {
    hint: "`stepwell progress` lists the steps, and `stepwell plan-phase` adds one.",
  });
}

/** Starts a phase that was never planned, or repeats what an earlier update already did. */
function updateWithoutBlock(
  revision: Revision,
  request: ProgressUpdate & { phase: string },
  { progress, rows }: { progress: Progress; rows: ReadonlyMap<string, Row> },
): ProgressOutcome {
  const { steps, status } = request;
  const number = queriedNumber(request.phase);
  const archived = matchPhase(archivedPhases(revision), request.phase);
  const isRepeat = (step: string) =>
    rows.get(step)?.status === status && archived && belongsTo(archived, step);
  if (steps.every(isRepeat)) {
    if (verificationOf(request)) revision.warnings.push(NOTE_NOT_KEPT);
    return { phaseName: archived!.name, completedPhase: false };
  }

  // A name without a number, for a step of a phase that has begun, is a slip of the pen.
  const numbers = new Set(progress.rows.map(({ step }) => phaseOfStep(step)));
  const isSlip = (step: string) => number === undefined && numbers.has(phaseOfStep(step) ?? "");
  if (status !== "🔄" || steps.some((step) => rows.has(step) || isSlip(step))) {
    const active = progress.phases.map(({ name }) => name).join(", ");
    const state = archived ? " (it is already archived)" : "";
    throw new StepwellError("UNKNOWN_PHASE", `unknown phase: ${request.phase}${state}`, {
      hint: active
        ? `The active phases are ${active}; \`stepwell plan-phase\` plans another.`
        : "No phase is active; `stepwell plan-phase` plans one.",
    });
  }
  refuseArchived(revision, request.phase);
  const foreign = steps.find((step) =>
    !isStepNumber(step) || (number !== undefined && phaseOfStep(step) !== number)
  );
  if (foreign !== undefined) throw unknownStep(foreign, request.phase);

  const given = splitPhaseArgument(request.phase);
  const named = given
    ? { name: `Phase ${given.number}`, title: given.title }
    : readPhaseHeading(requiredTitle("phase", request.phase));
  const title = request.title?.trim() ? titleFor(named.name, request) : named.title;
  const targets = steps.map((step) => ({ step, name: title || named.name, row: undefined }));
  revision.file(PROGRESS, `start ${named.name}`);
  writeRows(revision, progress, { targets, status });
  addPhase(revision, { name: named.name, title, steps: targets });
  return { phaseName: named.name, completedPhase: false };
}

/** Late additions all have "—" for a number. */
function refuseAmbiguous(step: string, rows: readonly Row[]): void {
  if (isStepNumber(step) || rows.filter((row) => row.step === step).length < 2) return;
  throw new StepwellError("INVALID_STEP", `several rows have the step ${quote(step)}`, {
    hint: `Give the one you mean a number in ${PROGRESS}.`,
  });
}

function belongsTo(phase: Phase, step: string): boolean {
  const number = phaseOfStep(step);
  return coveringEntry(phase, step) !== undefined || number === undefined ||
    phase.number === undefined || number === phase.number;
}

function targetIn(phase: Phase, step: string, row: Row | undefined): Target {
  const entry = /^\d/.test(step) ? coveringEntry(phase, step) : undefined;
  if (!(row || entry) || !belongsTo(phase, step)) throw unknownStep(step, phase.name);
  return { step, row, name: row ? row.name : entry!.name || step };
}

function writeRows(
  revision: Revision,
  progress: Progress,
  { targets, status }: { targets: readonly Target[]; status: StatusIcon },
): void {
  // New rows first: they are placed by a row that the loop below may replace.
  addRows(revision, progress, targets.filter(({ row }) => !row).map((row) => ({ ...row, status })));
  for (const { row } of targets) if (row) setRowStatus(revision, row, status);
}

/** A done step calls its items done, so their checks apply. Gives what to cite for them. */
function finishCitedItems(revision: Revision, phase: Phase, targets: readonly Target[]): Remark[] {
  return targets.filter(({ row }) => row?.status !== "✅").flatMap((target) =>
    citedIds(target, phase).flatMap((id) => {
      const [item] = revision.items.all(id);
      const text = item && writeStepRemark(id, revision.finish(item));
      return text ? { step: target.step, text } : [];
    })
  );
}

function hasWorkLeft(phase: Phase, rows: Row[], nowDone: ReadonlySet<string>): boolean {
  // Of two rows with one number, the update has reached only the first.
  const reached = new Set<string>();
  const isOpen = (row: Row) =>
    !(nowDone.has(row.step) && reached.size < reached.add(row.step).size) &&
    !["✅", "unknown"].includes(displacedStatus(row) ?? row.status);
  const steps = new Set([...rows.map(({ step }) => step), ...nowDone]);
  return phase.number === undefined || stepsWithoutRow(phase, steps).length > 0 ||
    rowsOf(phase, rows).some(isOpen);
}

function titleFor(phaseName: string, request: ProgressUpdate): string {
  return withoutPrefix(requiredTitle("title", request.title!), phaseName);
}

function verificationOf({ note = "", checkpoint }: ProgressUpdate): string {
  const hash = checkpoint?.trim();
  if (hash && !/^[0-9a-f]{7,64}$/i.test(hash)) {
    throw new StepwellError("INVALID_CHECKPOINT", `invalid checkpoint: ${quote(checkpoint)}`, {
      hint: "Give a commit hash of 7 to 64 hex digits.",
    });
  }
  const words = asStepWords(oneLine("note", note));
  return `${words} ${hash ? `(checkpoint: ${hash.toLowerCase()})` : ""}`.trim();
}

function unknownStep(step: string, phase: string): StepwellError {
  return new StepwellError("UNKNOWN_STEP", `unknown step: ${step} is no step of ${phase}`, {
    hint: "`stepwell progress` lists the steps, and `stepwell plan-phase` adds one.",
  });
}
