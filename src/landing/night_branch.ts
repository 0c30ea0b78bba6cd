/** A branch that a run lands on in place of the trunk, for a person to review and merge. */
import { StepwellError, usageError } from "../base/error.ts";
import { branchTip, isCheckedOut, moveBranch } from "../git/branches.ts";
import { isAncestor } from "../git/history.ts";
import { currentBranch, headCommit } from "../git/run.ts";
import { type Landing, readLanding } from "../plan/item/landing.ts";
import type { Caller } from "../project/caller.ts";
import { loadPlan } from "../store/plan/load.ts";
import { isPlainName } from "../store/sharing.ts";
import { archiveLanded, type Outcome } from "./archive_landed.ts";
import type { Arrival } from "./arrivals.ts";
import { findWork, isReverted, workOf } from "./recognise.ts";

/** Gives the commit that the branch is to start at. One that was merged starts afresh. */
export async function startOfBranch(top: string, name: string, trunk: string): Promise<string> {
  if (!isPlainName(name) || name === "HEAD") {
    throw usageError(
      `invalid branch name "${name}"`,
      "Give a name such as night or agents/export.",
    );
  }
  if (await isCheckedOut(top, name)) {
    throw new StepwellError("BRANCH_IN_USE", `the branch ${name} is checked out`, {
      hint: "--onto moves a branch that nobody is on. Switch away from it, or leave --onto out.",
    });
  }
  const tip = await branchTip(top, name);
  if (!tip || await isAncestor(top, tip, trunk)) return trunk;
  return tip;
}

export async function openBranch(top: string, name: string, start: string): Promise<void> {
  if (await branchTip(top, name) !== start) await moveBranch(top, name, start);
}

/**
 * Archives the items whose branch has been merged into the one that is checked out. A shared plan
 * leaves that to `team sync`, since there only the remote's trunk counts.
 */
export async function archiveMerged(
  caller: Caller,
  request: { dryRun?: boolean; ids?: readonly string[] } = {},
): Promise<Outcome[]> {
  const { codeRoot, planRoot, store } = caller;
  if (!store.travelsWithCode) return [];
  const waiting = [...(await loadPlan(planRoot)).items.values()].flatMap((item) => {
    const landing = (request.ids?.includes(item.id) ?? true) && readLanding(item);
    return landing ? { id: item.id, landing } : [];
  });
  if (waiting.length === 0) return [];
  const [trunk, branch] = await Promise.all([headCommit(codeRoot), currentBranch(codeRoot)]);
  const arrivals: Arrival[] = [];
  // Someone who has checked the branch out to look at it has not merged it.
  for (const { id, landing } of waiting) {
    const isMerge = trunk && typeof branch === "string" && branch !== landing.branch;
    const commit = isMerge && await mergeOf(codeRoot, landing, trunk);
    if (commit) arrivals.push({ id, landing, trunk, commit, by: "done" });
  }
  return await archiveLanded(arrivals, { dryRun: request.dryRun, actor: "stepwell" }, caller);
}

/** The trunk's commit that has the work: its own, a copy, or a squash of its whole branch. */
async function mergeOf(cwd: string, landing: Landing, trunk: string): Promise<string | undefined> {
  const tip = await branchTip(cwd, landing.branch);
  const isOnBranch = tip && await isAncestor(cwd, landing.commit, tip);
  if (isOnBranch && await isReverted(cwd, landing.commit, tip)) return undefined;
  const own = await findWork(cwd, landing, trunk);
  const whole = !own && isOnBranch && await workOf(cwd, tip, trunk);
  return (own ?? (whole ? await findWork(cwd, whole, trunk) : undefined))?.commit;
}
