/** The state machine. Commands, help, `next` and the guide's diagram all come from this table. */
import type { FlowState, Role, Status, Step } from "./state.ts";

export type Values = Record<string, string | number>;

/** What a move is made with. */
export interface MoveArguments {
  reason?: string;
  total?: number;
  resetRounds?: boolean;
  /** Whether the gate tells of a success or a check has passed, and nothing was excused. */
  isGreen?: boolean;
}

export interface Rule {
  summary: string;
  /** Whose move it is. Absent if it is anyone's. */
  role?: Role;
  /** It need not be that role's turn. */
  outOfTurn?: true;
  /** It enters a person's decision. */
  human?: true;
  /** By default `RUNNING`. */
  statuses?: readonly Status[];
  /** The steps it starts from; by default any. */
  from?: readonly Step[];
  /** The same with two agents, where that differs. */
  fromWithTwo?: readonly Step[];
  needs?: "reason" | "total";
  /** What it sets. Whatever is absent stays. */
  to: { status?: Status; step?: Step; turn?: Role };
  /** The rejections that it counts, against their cap. */
  counts?: "review_round" | "spec_review_round";
  /** Further fields to set. They win over `to`. */
  also?(state: FlowState, args: MoveArguments): Values;
  /** For the log, without the reason. */
  action(state: FlowState, args: MoveArguments): string;
}

const FRESH_ROUNDS = { review_round: 0, spec_review_round: 0 };

const RULES = {
  "submit-plan": {
    summary: "Put the plan of milestones up for a person's approval.",
    role: "pm",
    statuses: ["PLANNING"],
    to: { status: "AWAITING_PLAN_APPROVAL" },
    action: () => "PLANNING→AWAITING_PLAN_APPROVAL (plan submitted)",
  },
  "approve-plan": {
    summary: "Enter a person's approval of the plan, and start the first milestone.",
    role: "pm",
    human: true,
    statuses: ["AWAITING_PLAN_APPROVAL"],
    needs: "total",
    to: { status: "RUNNING", step: "SPEC_PENDING", turn: "pm" },
    also: (_, { total = 0 }) => ({
      total_milestones: total,
      current_milestone: 1,
      ...FRESH_ROUNDS,
    }),
    action: (_, { total = 0 }) =>
      `AWAITING_PLAN_APPROVAL→RUNNING (plan approved; total=${total}; m1 SPEC_PENDING)`,
  },
  "submit-spec": {
    summary: "Send the milestone's spec to the architect.",
    role: "pm",
    from: ["SPEC_PENDING", "SPEC_CHANGES_REQUESTED"],
    fromWithTwo: [],
    to: { step: "ARCH_REVIEW", turn: "architect" },
    action: ({ step }) => `${step}→ARCH_REVIEW (spec submitted to reviewer)`,
  },
  "approve-spec": {
    summary: "Accept the spec.",
    role: "architect",
    from: ["ARCH_REVIEW"],
    fromWithTwo: [],
    to: { step: "SPEC_APPROVED", turn: "pm" },
    action: () => "ARCH_REVIEW→SPEC_APPROVED (design gate approved)",
  },
  "request-spec-changes": {
    summary: "Send the spec back to the PM.",
    role: "architect",
    from: ["ARCH_REVIEW"],
    fromWithTwo: [],
    needs: "reason",
    to: { step: "SPEC_CHANGES_REQUESTED", turn: "pm" },
    counts: "spec_review_round",
    action: (state) =>
      `ARCH_REVIEW→SPEC_CHANGES_REQUESTED (spec round ${state.specReviewRound + 1})`,
  },
  "spec-ready": {
    summary: "Hand the spec to the engineer.",
    role: "pm",
    from: ["SPEC_APPROVED"],
    fromWithTwo: ["SPEC_PENDING", "SPEC_APPROVED"],
    to: { step: "SPEC_READY", turn: "engineer" },
    action: ({ step }) => `${step}→SPEC_READY (handoff to engineer)`,
  },
  "submit": {
    summary: "Deliver the milestone for review.",
    role: "engineer",
    from: ["SPEC_READY", "CHANGES_REQUESTED"],
    to: { step: "AWAITING_REVIEW", turn: "pm" },
    action: ({ step }, { isGreen }) =>
      `${step}→AWAITING_REVIEW (delivery; ${isGreen ? "gate green" : "unverified"})`,
  },
  "hand-back": {
    summary: "Return a badly scoped milestone to the PM.",
    role: "engineer",
    from: ["SPEC_READY", "CHANGES_REQUESTED"],
    fromWithTwo: [],
    needs: "reason",
    to: { step: "SPEC_PENDING", turn: "pm" },
    also: () => ({ spec_review_round: 0 }),
    action: ({ step }) => `${step}→SPEC_PENDING (handed back to PM for re-scope)`,
  },
  "approve": {
    summary: "Accept the delivery.",
    role: "pm",
    from: ["AWAITING_REVIEW"],
    to: { step: "APPROVED", turn: "engineer" },
    action: () => "AWAITING_REVIEW→APPROVED",
  },
  "request-changes": {
    summary: "Send the delivery back to the engineer.",
    role: "pm",
    from: ["AWAITING_REVIEW"],
    needs: "reason",
    to: { step: "CHANGES_REQUESTED", turn: "engineer" },
    counts: "review_round",
    action: (state) => `AWAITING_REVIEW→CHANGES_REQUESTED (round ${state.reviewRound + 1})`,
  },
  "advance": {
    summary: "Close the committed milestone, and start the next or end the flow.",
    role: "engineer",
    from: ["APPROVED"],
    to: { step: "SPEC_PENDING", turn: "pm" },
    also: (state): Values =>
      isLastMilestone(state)
        ? { process_status: "DONE", step: "COMMITTED", done: "true" }
        : { current_milestone: state.milestone + 1, ...FRESH_ROUNDS },
    action: (state) =>
      `APPROVED→COMMITTED (m${state.milestone}) → ` +
      (isLastMilestone(state) ? "DONE (last milestone)" : `m${state.milestone + 1} SPEC_PENDING`),
  },
  "block": {
    summary: "Stop the flow until a person has decided.",
    statuses: ["PLANNING", "AWAITING_PLAN_APPROVAL", "RUNNING", "BLOCKED"],
    needs: "reason",
    to: { status: "BLOCKED" },
    also: ({ status }, { reason = "" }) => ({
      blocked_reason: reason,
      ...(status === "PLANNING" || status === "AWAITING_PLAN_APPROVAL") && { blocked_from: status },
    }),
    action: () => "→BLOCKED",
  },
  "unblock": {
    summary: "Enter a person's decision to go on where the flow stopped.",
    role: "pm",
    outOfTurn: true,
    human: true,
    statuses: ["BLOCKED"],
    to: { status: "RUNNING" },
    also: (state, { resetRounds }) => ({
      process_status: statusAfterBlock(state),
      blocked_reason: "null",
      ...state.blockedFrom && { blocked_from: "null" },
      ...resetRounds && FRESH_ROUNDS,
    }),
    action: (state, { resetRounds }) =>
      `BLOCKED→${statusAfterBlock(state)} (unblocked${resetRounds ? "; rounds reset" : ""})`,
  },
} as const satisfies Record<string, Rule>;

export type Verb = keyof typeof RULES;
export const TABLE: Readonly<Record<Verb, Rule>> = RULES;
export const VERBS = Object.keys(RULES) as Verb[];

function isLastMilestone({ milestone, totalMilestones }: FlowState): boolean {
  return totalMilestones > 0 && milestone >= totalMilestones;
}

/** Lifting a block never gets a flow past the approval of its plan. */
function statusAfterBlock({ milestone, step, blockedFrom }: FlowState): Status {
  if (milestone > 0) return "RUNNING";
  if (blockedFrom === "AWAITING_PLAN_APPROVAL") return blockedFrom;
  return blockedFrom || (step ?? "SPEC_PENDING") === "SPEC_PENDING" ? "PLANNING" : "RUNNING";
}
