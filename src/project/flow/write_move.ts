/** Writes a move: the state file alone, or in one transaction with the plan. */
import { relative } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { plural } from "../../base/words.ts";
import { changeFor, type FlowChange } from "../../flow/change.ts";
import { FILE_EXIT_CODE, refusal } from "../../flow/errors.ts";
import { asFileError, type Flow, type FlowPlace, readFlow } from "../../flow/load.ts";
import { decide, type Move } from "../../flow/machine.ts";
import type { PlanEffect } from "../../flow/phase.ts";
import { explainError } from "../../host/explain_error.ts";
import { transact } from "../../store/journal/transaction.ts";
import type { Caller } from "../caller.ts";
import type { Planner } from "../write.ts";

/** Who moves in which flow. */
export interface Mover {
  place: FlowPlace;
  /** Its folders are those of the flow's root. */
  caller: Caller & Pick<Move, "isPerson">;
  /** Writes to the plan, and words its refusals and warnings for the caller's surface. */
  writePlan<Facts extends object>(
    input: { dryRun: false; verify?: boolean; unverified?: string },
    planner: Planner<Facts>,
  ): Promise<Facts & { entry?: number; warnings?: string[] }>;
}

type WriteRequest = Mover & { verify?: boolean; unverified?: string };

/** A move that was written. */
interface Written extends FlowChange {
  before: Flow;
  entry?: number;
  planEffect?: PlanEffect;
  warnings?: string[];
}

const WRITE_FAILURES = ["FILE_SYSTEM", "FILE_TOO_LARGE", "LOCK_TIMEOUT", "WRITE_UNFINISHED"];
const PLAN_FAILURES = [
  "PROJECT_NOT_INITIALIZED",
  "MISSING_FILE",
  "NOT_UTF8",
  "CONFLICT_MARKER",
  "UNKNOWN_PHASE",
  "UNKNOWN_STEP",
];

/** The move is decided anew under the lock, so of two rival moves only one is made. */
export async function writeMove(move: Move, request: WriteRequest): Promise<Written> {
  try {
    const written = await writeAlone(move, request, { unless: movesAStep });
    return written ?? await writeJoined(move, request).catch((e) => withoutPlan(move, request, e));
  } catch (error) {
    throw WRITE_FAILURES.includes(explainError(error).code) ? asFileError(error) : error;
  }
}

function writeAlone(
  move: Move,
  { place, caller }: WriteRequest,
  { unless }: { unless?(before: Flow, after: Flow): boolean } = {},
): Promise<Written | undefined> {
  return transact(place.store, (commit) => {
    const before = readFlow(place);
    const made = changeFor(before, decide(before.state, move), caller.now());
    if (unless?.(before, made.after)) return undefined;
    return { ...made, before, entry: commit([made.change], { summary: `flow ${move.verb}` }) };
  });
}

function movesAStep({ state: before }: Flow, { state: after }: Flow): boolean {
  return after.plan !== undefined && after.milestone > 0 &&
    (after.status !== before.status || after.milestone !== before.milestone);
}

async function writeJoined(move: Move, request: WriteRequest): Promise<Written> {
  const { place, caller, verify, unverified, writePlan } = request;
  const { citationsFor, milestonesOf, updateSteps } = await import("../../flow/phase.ts");
  const result = await writePlan({ dryRun: false, verify, unverified }, (revision) => {
    const before = readFlow(place);
    const joined = before.state.plan;
    // The phase may have gained or lost steps while it was being planned.
    const fixed = joined && move.verb === "approve-plan"
      ? milestonesOf(revision.plan.progress, joined.phase)
      : undefined;
    const total = fixed?.steps.length ?? move.total;
    if (fixed && (move.total ?? total) !== total) {
      const why = `${fixed.phase} has ${plural(total!, "step")} to do, not ${move.total}`;
      throw refusal(why, "Leave out --total: the phase's steps are the milestones.");
    }
    const cited = joined && move.verb === "advance" ? citationsFor(revision, joined) : [];
    const decision = decide(before.state, {
      ...move,
      total,
      evidence: { check: cited.join("; ") },
    });
    const values = { ...decision.values, ...fixed && { plan_steps: fixed.steps.join(", ") } };
    const made = changeFor(before, { ...decision, values }, revision.now);
    revision.include({ ...made.change, path: relative(caller.planRoot, place.path) });
    const planEffect = updateSteps(revision, { before: before.state, after: made.after.state });
    const facts = { move: { ...made, before, planEffect } };
    return { facts, summary: `flow ${move.verb}`, outcomes: [] };
  });
  return { ...result.move, entry: result.entry, warnings: result.warnings };
}

/** Only `block` goes ahead when the plan cannot follow: that is what it may need a person for. */
async function withoutPlan(move: Move, request: WriteRequest, error: unknown): Promise<Written> {
  const { code, message, hint, exitCode } = explainError(error);
  if (!PLAN_FAILURES.includes(code) || exitCode === FILE_EXIT_CODE) throw error;
  if (move.verb !== "block") {
    const detach = "To go on without the plan, delete the state file's plan_phase line.";
    throw new StepwellError(code, message, { hint: `${hint} ${detach}` });
  }
  const written = await writeAlone(move, request);
  return { ...written!, warnings: [`the plan was left as it is: ${message}`] };
}
