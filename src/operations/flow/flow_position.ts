/** A flow in a line or two, for `flow next` and for the project's `status`. */
import type { FlowState } from "../../flow/state.ts";
import type { Style } from "../style.ts";

export function headline(state: FlowState, style: Style): string {
  const { status, turn = "?", step = "?", blockedReason = "no reason given" } = state;
  if (status === "DONE") return style.green("done");
  if (status === "BLOCKED") return `${style.red("blocked:")} ${blockedReason}`;
  if (status === "AWAITING_PLAN_APPROVAL") {
    return style.yellow("the plan awaits a person's approval");
  }
  return `${style.bold(`${turn}'s turn`)} at ${status === "RUNNING" ? step : status ?? "?"}`;
}

/** The milestone, and the rounds that have been used. */
export function position(state: FlowState): string {
  const { milestone, totalMilestones, plan } = state;
  const outOf = (count: number, most: number) => most > 0 ? `${count} of ${most}` : `${count}`;
  const rounds = (label: string, round: number, cap: number) =>
    round > 0 && `${label} ${outOf(round, cap)}`;
  return [
    milestone > 0 && `milestone ${outOf(milestone, totalMilestones)}`,
    plan && (plan.step ? `step ${plan.step}` : `${plan.phase}: ${plan.steps.join(", ")}`),
    rounds("spec round", state.specReviewRound, state.maxSpecReviewRounds),
    rounds("review round", state.reviewRound, state.maxReviewRounds),
    `seq ${state.seq}`,
  ].filter(Boolean).join(" · ");
}
