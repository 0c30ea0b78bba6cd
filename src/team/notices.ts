/** What a command's caller should know of the shared plan, beyond the command's own result. */
import { markTold, type Problem, readState, untold } from "../store/shared/state.ts";
import type { SharedPlan } from "../store/sharing.ts";
import { keepVerdict, knownVerdict } from "./old_copy_verdict.ts";

export type Notice =
  | { kind: "stale"; problem: Problem; ageSeconds: number | undefined }
  | { kind: "renumbered"; from: string; to: string }
  | { kind: "clashed"; subjects: string[] }
  | { kind: "left" | "oldCopy" };

/** `isHeard` unless the caller may be a page that asks in the background. News is told only once. */
export async function noticesOf(
  codeRoot: string,
  plan: SharedPlan,
  { isHeard }: { isHeard: boolean },
): Promise<Notice[]> {
  const { problem, fetchedAt, renumbered, clashed, hasLeft } = readState(plan);
  const [moves, clashes] = [untold(plan, renumbered), untold(plan, clashed && [clashed])];
  if (isHeard) markTold(plan, [...moves, ...clashes]);
  const notices = [
    ...moves.map(({ from, to }): Notice => ({ kind: "renumbered", from, to })),
    ...clashes.map(({ subjects }): Notice => ({ kind: "clashed", subjects })),
  ];
  if (problem) notices.push({ kind: "stale", problem, ageSeconds: secondsSince(fetchedAt) });
  if (hasLeft) notices.push({ kind: "left" });
  else if (await hasEditedOldCopy(codeRoot, plan)) notices.push({ kind: "oldCopy" });
  return notices;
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
