/** A branch that a run lands on in place of the trunk, for a person to review and merge. */
import { StepwellError, usageError } from "../base/error.ts";
import { branchTip, isCheckedOut, moveBranch } from "../git/branches.ts";
import { treeOf } from "../git/commits.ts";
import { isAncestor } from "../git/history.ts";
import { mergedTree } from "../git/merging.ts";
import { waitingItems } from "../plan/item/landing.ts";
import type { Caller } from "../project/caller.ts";
import { loadPlan } from "../store/plan/load.ts";
import { isPlainName } from "../store/sharing.ts";
import { repositoryOf } from "../workspace/location.ts";
import { archiveLanded, type Outcome } from "./archive_landed.ts";
import type { Arrival } from "./arrivals.ts";
import { sightingsInHead } from "./branch_fates.ts";
import { findIn } from "./recognise.ts";
import { workOf } from "./work.ts";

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
  return !tip || await isMerged(top, { branch: name, tip, trunk }) ? trunk : tip;
}

/** A squash or a rebase counts too, if it has left nothing of the branch behind. */
async function isMerged(
  top: string,
  { branch, tip, trunk }: Record<"branch" | "tip" | "trunk", string>,
): Promise<boolean> {
  if (await isAncestor(top, tip, trunk)) return true;
  const work = await workOf(top, tip, trunk);
  const [sighting] = await findIn({ top, tip: trunk }, work ? [{ ...work, branch }] : []);
  const commit = sighting?.found?.commit;
  return !!commit && await mergedTree(top, commit, tip) === await treeOf(top, commit);
}

export async function openBranch(top: string, name: string, start: string): Promise<void> {
  if (await branchTip(top, name) !== start) await moveBranch(top, name, start);
}

/** Archives the items whose branch has been merged into the one that is checked out. */
export async function archiveMerged(
  caller: Caller,
  request: { dryRun?: boolean; ids?: readonly string[] } = {},
): Promise<Outcome[]> {
  const { codeRoot, planRoot } = caller;
  const waiting = waitingItems(await loadPlan(planRoot))
    .filter(({ item }) => request.ids?.includes(item.id) ?? true);
  if (waiting.length === 0) return [];
  const { top } = repositoryOf(codeRoot);
  const arrivals: Arrival[] = [];
  for (const [at, { found, trunk }] of (await sightingsInHead(caller, waiting)).entries()) {
    if (!found || !trunk) continue;
    const { item: { id }, landing } = waiting[at]!;
    // A merge keeps the item's own commit, which says more than that of the whole branch.
    const commit = await isAncestor(top, landing.commit, trunk) ? landing.commit : found.commit;
    // The runner has checked each item on top of those before it, so their proofs hold together.
    arrivals.push({ ...found, commit, isExact: true, id, landing, trunk });
  }
  return await archiveLanded(arrivals, { dryRun: request.dryRun, actor: "stepwell" }, caller);
}
