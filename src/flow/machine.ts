/** Applies the table to a state. It is pure: no files, no clock. */
import { refusal } from "./errors.ts";
import type { FlowState, Role, Step } from "./state.ts";
import type { Fields } from "./state_file.ts";
import { type MoveArguments, type Rule, TABLE, type Values, type Verb, VERBS } from "./table.ts";

export interface Move extends MoveArguments {
  verb: Verb;
  /** Who the caller says it is. */
  as?: Role;
  expectSeq?: number;
  /** A person makes it, so a move that anyone may make is not logged as an agent's. */
  isPerson?: boolean;
  /** The name of the person whose decision it enters. */
  person?: string;
  /** For the log: what was reported, and what was proven. */
  evidence?: { gate?: string; check?: string };
}

/** A verb that the state allows. */
export interface LegalMove {
  verb: Verb;
  /** Absent if anyone may make it. */
  role?: Role;
  needs?: "reason" | "total";
  /** It enters a person's decision. */
  human?: true;
}

/** What a move does. */
export interface Decision {
  /** The fields to set, but for those that every transition sets. */
  values: Fields;
  role: Role | "human";
  action: string;
}

export function legalMoves(state: FlowState): LegalMove[] {
  return VERBS.filter((verb) => !obstacle(state, TABLE[verb])).map((verb) => {
    const { role, human } = TABLE[verb];
    return { verb, role, needs: needOf(state, verb), human };
  });
}

/** The argument that the verb requires. A joined flow counts its milestones itself. */
export function needOf(state: FlowState, verb: Verb): Rule["needs"] {
  const { needs } = TABLE[verb];
  return needs === "total" && state.plan ? undefined : needs;
}

/** Throws `FLOW_REFUSED` unless the move is legal. */
export function decide(state: FlowState, move: Move): Decision {
  const rule = TABLE[move.verb];
  const why = callerObstacle(state, move) ?? obstacle(state, rule);
  if (why) throw refusal(why, adviceFor(state, move.verb));

  const { status, step, turn } = rule.to;
  const values: Values = {
    ...status && { process_status: status },
    ...step && { step },
    ...turn && { turn },
    ...rule.also?.(state, move),
  };
  const takesReason = rule.needs === "reason" || move.verb === "unblock";
  let ending = takesReason && move.reason ? `: ${move.reason}` : "";
  if (rule.counts) {
    const [round, cap] = rule.counts === "review_round"
      ? [state.reviewRound + 1, state.maxReviewRounds]
      : [state.specReviewRound + 1, state.maxSpecReviewRounds];
    values[rule.counts] = round;
    if (cap > 0 && round > cap) {
      values.process_status = "BLOCKED";
      values.blocked_reason = `stall: ${rule.counts} ${round} > max ${cap} — ${move.reason}`;
      ending = ` → BLOCKED (stall)${ending}`;
    }
  }
  for (const [name, text] of Object.entries(move.evidence ?? {})) {
    if (text) ending += ` · ${name}=[${text}]`;
  }
  if (move.person) ending += ` · by=[${move.person}]`;
  return {
    values: Object.fromEntries(Object.entries(values).map(([key, value]) => [key, `${value}`])),
    role: rule.role ?? move.as ??
      (move.isPerson ? "human" : state.turn === "engineer" ? "engineer" : "pm"),
    action: rule.action(state, move) + ending,
  };
}

/** The steps that a rule starts from, or `undefined` for any. */
function startingSteps(
  { from, fromWithTwo }: Rule,
  { agents, eitherMode }: FlowState,
): readonly Step[] | undefined {
  if (!from || !fromWithTwo) return from;
  return agents === 2 ? fromWithTwo : eitherMode ? [...new Set([...fromWithTwo, ...from])] : from;
}

function callerObstacle({ seq }: FlowState, { verb, as, expectSeq }: Move): string | undefined {
  if (expectSeq !== undefined && expectSeq !== seq) {
    return `seq is ${seq}, expected ${expectSeq}: the flow has moved since you looked`;
  }
  const { role } = TABLE[verb];
  return as && role && as !== role ? `it is the ${role}'s move, not the ${as}'s` : undefined;
}

function obstacle(state: FlowState, rule: Rule): string | undefined {
  const { status, turn, step } = state;
  if (status === "DONE") return "process_status is DONE, which is final";
  // Whatever else is wrong with the file, an agent can still call for a person.
  if (rule.to.status === "BLOCKED") return undefined;
  const steps = startingSteps(rule, state);
  return mismatch("process_status", status, rule.statuses ?? ["RUNNING"]) ??
    (steps?.length === 0 ? "a flow of two agents has no such move" : undefined) ??
    mismatch("turn", turn, rule.role && !rule.outOfTurn ? [rule.role] : undefined) ??
    mismatch("step", step, steps);
}

function mismatch(key: string, value = "", wanted?: readonly string[]): string | undefined {
  if (!wanted || wanted.includes(value)) return undefined;
  return `${key} is ${value || "missing"}, expected ${wanted.join(" or ")}`;
}

function adviceFor(state: FlowState, verb: Verb): string {
  if (state.status === "DONE") return "`stepwell flow init --force` starts another flow.";
  const moves = legalMoves(state).map(({ verb, role }) => role ? `${verb} (${role})` : verb);
  const needsTwo = obstacle(state, TABLE[verb]) && !obstacle({ ...state, agents: 2 }, TABLE[verb]);
  return `Legal now: ${moves.join(", ")}.` +
    (needsTwo ? " If this flow has no architect, set `agents: 2` in its state file." : "");
}
