import type { Claim } from "../../project/activity/live_claims.ts";
import type { Style } from "../style.ts";

/** Who holds an item, where and for how long: "agent-1 in ../shed-2, 3 h". */
export function holderText({ assignee, worktree, ageMinutes }: Claim, style: Style): string {
  const who = worktree ? `${assignee} in ${style.path(worktree)}` : assignee;
  return ageMinutes === undefined ? who : `${who}, ${ageText(ageMinutes)}`;
}

function ageText(minutes: number): string {
  if (minutes < 120) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} d`;
}
