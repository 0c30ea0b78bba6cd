/** What a command's caller should know of the shared plan, beyond the command's own result. */
import { type Problem, readState } from "../store/shared/state.ts";
import type { SharedPlan } from "../store/sharing.ts";
import { keepVerdict, knownVerdict } from "./old_copy_verdict.ts";

export type Notice =
  | { kind: "stale"; problem: Problem; ageSeconds: number | undefined }
  | { kind: "renumbered"; from: string; to: string }
  | { kind: "clashed"; subjects: string[] }
  | { kind: "left" | "oldCopy" };

/** `since` is when the command began. */
export async function noticesOf(
  codeRoot: string,
  plan: SharedPlan,
  since: number,
): Promise<Notice[]> {
  const { problem, fetchedAt, renumbered = [], clashed, hasLeft } = readState(plan);
  const notices: Notice[] = renumbered.filter(({ at }) => at >= since)
    .map(({ from, to }) => ({ kind: "renumbered", from, to }));
  if (clashed && clashed.at >= since) notices.push({ kind: "clashed", subjects: clashed.subjects });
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
