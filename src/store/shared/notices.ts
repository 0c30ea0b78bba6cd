/** What a command's caller should know of the shared plan, beyond the command's own result. */
import type { Notice } from "../plan/store.ts";
import { problemError } from "./problems.ts";
import { markTold, type Problem, readState, untold } from "./state.ts";
import type { SharedPlan } from "../sharing.ts";
import { keepVerdict, knownVerdict } from "./old_copy_verdict.ts";

export async function noticesOf(
  codeRoot: string,
  plan: SharedPlan,
  options: { markTold: boolean },
): Promise<Notice[]> {
  const { problem, fetchedAt, renumbered, clashed, hasLeft } = readState(plan);
  const [moves, clashes] = [untold(plan, renumbered), untold(plan, clashed && [clashed])];
  if (options.markTold) markTold(plan, [...moves, ...clashes]);
  const notices = [
    ...moves.map(({ from, to }): Notice => ({ kind: "renumbered", from, to })),
    ...clashes.map(({ subjects }): Notice => ({ kind: "clashed", subjects })),
  ];
  if (problem) {
    const reason = whyStale(plan, problem);
    notices.push({ kind: "stale", reason, ageSeconds: secondsSince(fetchedAt) });
  }
  if (hasLeft) notices.push({ kind: "left" });
  else if (await hasEditedOldCopy(codeRoot, plan)) notices.push({ kind: "oldCopy" });
  return notices;
}

function whyStale(plan: SharedPlan, problem: Problem): string {
  if (problem.kind === "unreachable") return "the remote cannot be reached.";
  const { message, hint } = problemError(plan, problem);
  return problem.kind === "refused" ? `${message}.` : `${message}. ${hint}`;
}

export function secondsSince(time: number | undefined): number | undefined {
  return time && Math.max(0, Math.round((Date.now() - time) / 1000));
}

export async function hasEditedOldCopy(codeRoot: string, plan: SharedPlan): Promise<boolean> {
  const known = knownVerdict(codeRoot, plan);
  if (known !== undefined) return known;
  const isEdited = await (await import("./old_copy.ts")).oldEdits(codeRoot, plan) !== undefined;
  keepVerdict(codeRoot, plan, isEdited);
  return isEdited;
}
