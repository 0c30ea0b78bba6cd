/** A branch that a run lands on in place of the trunk, for a person to review and merge. */
import { StepwellError, usageError } from "../base/error.ts";
import { branchTip, isCheckedOut, moveBranch } from "../git/branches.ts";
import { isAncestor } from "../git/history.ts";
import { Line } from "../git/line.ts";
import { knownHeads } from "../git/remote.ts";
import { currentBranch, headCommit } from "../git/run.ts";
import { waitingItems } from "../plan/item/landing.ts";
import type { Caller } from "../project/caller.ts";
import { loadPlan } from "../store/plan/load.ts";
import { isPlainName } from "../store/sharing.ts";
import { repositoryOf } from "../workspace/location.ts";
import { archiveLanded, type Outcome } from "./archive_landed.ts";
import { Search } from "./recognise.ts";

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
  const named = waitingItems(await loadPlan(planRoot))
    .filter(({ item }) => request.ids?.includes(item.id) ?? true);
  if (named.length === 0) return [];
  const [trunk, branch] = await Promise.all([headCommit(codeRoot), currentBranch(codeRoot)]);
  // Someone who has checked the branch out to look at it has not merged it.
  const waiting = named.filter(({ landing }) => landing.branch !== branch);
  if (!trunk || typeof branch !== "string" || waiting.length === 0) return [];
  const { top } = repositoryOf(codeRoot);
  const landings = waiting.map(({ landing }) => landing);
  const [line, heads] = await Promise.all([
    Line.read(top, trunk, landings.map(({ base }) => base)),
    knownHeads(top, landings.map(({ branch }) => branch)),
  ]);
  const arrivals = (await new Search(line).find(landings, heads)).flatMap(({ found }, index) => {
    const { item: { id }, landing } = waiting[index]!;
    // The runner has checked each item on top of those before it, so their proofs hold together.
    return found ? { ...found, isExact: true, id, landing, trunk } : [];
  });
  return await archiveLanded(arrivals, { dryRun: request.dryRun, actor: "stepwell" }, caller);
}
