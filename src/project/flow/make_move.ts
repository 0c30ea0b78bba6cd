/** Makes one move. The checks come in the order that decides the exit code. */
import { quote, StepwellError, usageError } from "../../base/error.ts";
import { refusal } from "../../flow/errors.ts";
import { gateFailures, isGreenGate } from "../../flow/gate.ts";
import { type Flow, loadFlow } from "../../flow/load.ts";
import { decide, type Move, needOf } from "../../flow/machine.ts";
import type { PlanEffect } from "../../flow/phase.ts";
import { type Role, wholeNumber } from "../../flow/state.ts";
import { asValue } from "../../flow/state_file.ts";
import { TABLE, type Verb } from "../../flow/table.ts";
import { writeEnding } from "../../plan/item/ending.ts";
import type { Caller } from "../caller.ts";
import { type Mover, writeMove } from "./write_move.ts";

/** What the verbs take. Each ignores what it has no use for. */
export interface MoveInput {
  /** The reason. */
  message?: string;
  /** The reason as loose words, if there is no `message`. */
  words?: string[];
  total?: string | number;
  gate?: string;
  /** Pipeline steps that must have passed. */
  check?: string[];
  verify?: boolean;
  unverified?: string;
  allowDirty?: boolean;
  resetRounds?: boolean;
  as?: Role;
  expectSeq?: number;
}

/** What a move did. */
export interface MadeMove {
  /** As the log has it. */
  action: string;
  /** Its number in the history, for `undo`. */
  entry?: number;
  /** What the move did to the joined phase. */
  planEffect?: PlanEffect;
  /** The finished milestone's files that were moved to the archive. */
  archived?: { milestone: number; files: string[] };
  warnings?: string[];
}

const LONGEST_TEXT = 10_000;

export async function makeMove(
  verb: Verb,
  input: MoveInput,
  { configFile, ...mover }: Mover & { configFile: string },
): Promise<MadeMove & { after: Flow }> {
  const { place, caller } = mover;
  const flow = await loadFlow(place);
  const move: Move = { ...moveOf(verb, input, flow), isPerson: caller.isPerson };
  if (caller.isPerson || TABLE[verb].human) {
    const { userName } = await import("../actor.ts");
    move.person = asValue(caller.actorName || await userName(caller.codeRoot));
  }
  const guards = verb === "advance" ? await import("../../flow/milestone_guards.ts") : undefined;
  if (guards && !input.allowDirty) {
    const { loadConfig } = await import("../../flow/config.ts");
    await guards.guardGit(flow, loadConfig(configFile).defaultBranches);
  }
  // An illegal move neither runs checks nor creates the lock's folder.
  decide(flow.state, move);
  if (verb === "submit") Object.assign(move, await evidenceOf(input, caller));

  const unverified = logText("reason", input.unverified);
  const written = await writeMove(move, { ...mover, verify: input.verify, unverified });
  const { before, after, action, entry, planEffect } = written;
  const moved = await guards?.archiveMilestone(before);
  const warnings = [...written.warnings ?? [], ...moved?.warnings ?? []];
  return {
    after,
    action,
    entry,
    planEffect,
    archived: moved?.archived.length
      ? { milestone: before.state.milestone, files: moved.archived }
      : undefined,
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}

function moveOf(verb: Verb, input: MoveInput, { state }: Flow): Move {
  const { as, expectSeq, resetRounds } = input;
  const needs = needOf(state, verb);
  const reason = logText("reason", input.message ?? input.words?.join(" "));
  if (needs === "reason" && !reason) {
    throw usageError("a reason is required", "Say why, in words after the verb or as its message.");
  }
  const total = wholeNumber(input.total?.toString());
  if (verb === "approve-plan" && total === undefined && (needs || input.total !== undefined)) {
    throw usageError(
      input.total === undefined ? "--total is required" : `invalid --total ${quote(input.total)}`,
      "Give the number of milestones in digits, or 0 to leave it open.",
    );
  }
  return { verb, as, expectSeq, resetRounds, reason, total };
}

function logText(what: string, text = ""): string {
  if (text.length <= LONGEST_TEXT) return asValue(text);
  throw usageError(
    `the ${what} is past the limit of 10,000 characters`,
    "Keep it short, and put the details in the milestone's review file.",
  );
}

/** What a delivery has to show for itself, or a refusal. */
async function evidenceOf(
  input: MoveInput,
  caller: Caller,
): Promise<Pick<Move, "evidence" | "isGreen">> {
  const gate = logText("gate", input.gate);
  const failures = gateFailures(gate);
  if (failures.length > 0) {
    throw refusal(
      `the gate reports a failure: ${failures.join(", ")}`,
      "Mend it and submit again. NAME=N is read as an exit code; write a tally as passed=N.",
    );
  }
  const steps = [...new Set(input.check)];
  if (steps.length === 0) {
    if (!input.check && !input.verify) return { evidence: { gate }, isGreen: isGreenGate(gate) };
    throw usageError("no check is named", "Name a pipeline step with --check STEP.");
  }
  const excuse = logText("reason", input.unverified);
  const { ProofGate } = await import("../proof_gate.ts");
  const { notProven } = await import("../../proof/evidence.ts");
  try {
    const shown = await new ProofGate(caller, { verify: input.verify }).evidenceFor(steps);
    if (shown.citation) {
      return { evidence: { gate, check: writeEnding({ proof: shown.citation }) }, isGreen: true };
    }
    throw notProven(shown, { refusal: "the delivery is not proven", showsOutput: input.verify });
  } catch (error) {
    if (!excuse || !(error instanceof StepwellError)) throw error;
    return {
      evidence: { gate, check: `${steps.join(", ")} ${writeEnding({ unverified: excuse })}` },
    };
  }
}
