/** Finds the recent merges and rebases, and finishes what they left undone in the plan. */
import { readBlobs } from "../git/blobs.ts";
import { readRebase, recentRebases } from "../git/rebases.ts";
import { findRepository } from "../git/repository.ts";
import { currentBranch } from "../git/run.ts";
import { remindersIn } from "../plan/format/reminders.ts";
import type { Item } from "../plan/item/item.ts";
import { mayNeedFinishing, MergeFinisher, type Repaired } from "../plan/merge/finish_merge.ts";
import type { Snapshot } from "../plan/merge/plan_merge.ts";
import { isPending, splitItems, staleFiles } from "../plan/merge/stale_files.ts";
import type { Plan } from "../plan/plan.ts";
import { conflictMarkers } from "../plan/validate/damage.ts";
import { correctMixups, readJoins, restoreUndone, wasRightSince } from "./misapplied_edits.ts";
import { prepareMerge, rebaseOf } from "./prepare_merge.ts";
import { RECENT, recentMerges, riskyJoins } from "./recent_merges.ts";
import { readSnapshot, workingSnapshot } from "./snapshots.ts";

export interface FinishedMerges extends Repaired {
  /** By ID, as they were before: the items that a merge has left in two places. */
  splitItems?: ReadonlyMap<string, Item>;
}

/** Reads git's history, and writes nothing. */
export async function finishMerges(root: string, plan: Plan, now: Date): Promise<FinishedMerges> {
  const nothing = { plan, changes: [], actions: [], skipped: [] };
  if (!findRepository(root) || conflictMarkers(plan).length > 0) return nothing;
  const branch = await currentBranch(root);
  if (typeof branch !== "string" && branch.error.code !== "DETACHED_HEAD") return nothing;

  const before = workingSnapshot(root, plan);
  const finisher = new MergeFinisher(before);
  const joins = await readJoins(root, await riskyJoins(root));
  await restoreUndone(root, joins, finisher);
  const split = mayNeedFinishing(finisher) ? await finishEach(root, finisher, now) : undefined;
  await correctMixups(root, joins, finisher);
  return { ...finisher.repairOf(before), splitItems: split };
}

/** Gives the items that a merge has left in two places. */
async function finishEach(
  root: string,
  finisher: MergeFinisher,
  now: Date,
): Promise<Map<string, Item>> {
  const before = new Map(finisher.files);
  // In the middle of a rebase, the versions that reminders name are yet to come.
  if (!await readRebase(root)) {
    finisher.followReminders(await remindedVersions(root, finisher.plan));
  }
  const split = new Map<string, Item>();
  const rebases = (await recentRebases(root, RECENT)).map((past) => ({
    ...past,
    ...rebaseOf(past),
  }));
  const past = [...await recentMerges(root), ...rebases];
  for (const parents of past.sort((a, b) => a.time - b.time)) {
    const [merge, result] = await Promise.all([
      prepareMerge(root, parents),
      parents.result ? readSnapshot(root, parents.result) : before,
    ]);
    for (const stale of staleFiles(merge, { result, present: finisher.plan })) {
      const isUpdated = (files: Snapshot) => files.has(stale.path) && !isPending(stale, files);
      if (isPending(stale, finisher.files) && !await wasRightSince(root, parents, isUpdated)) {
        finisher.renumber(stale);
      }
    }
    finisher.combineEndings(merge, now);
    for (const item of splitItems(merge, finisher.plan)) split.set(item.id, item);
  }
  return split;
}

/** The versions of files that the plan's reminders name, where the repository has them. */
async function remindedVersions(root: string, plan: Plan): Promise<Map<string, string>> {
  const blobs = [...plan.files.values()].flatMap(remindersIn).flatMap(({ stale }) =>
    stale?.blob ?? []
  );
  const texts = await readBlobs(root, blobs);
  return new Map(blobs.flatMap((blob, at) => texts[at] === undefined ? [] : [[blob, texts[at]]]));
}
