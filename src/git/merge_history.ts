/** Finds the recent merges and rebases, and finishes what they left undone in the plan. */
import { join } from "../host/path.ts";
import { readText } from "../host/text_file.ts";
import type { FileChange } from "../markdown/edit.ts";
import { isPlanFile } from "../plan/format/paths.ts";
import { remindersIn } from "../plan/format/reminders.ts";
import type { Item } from "../plan/item/item.ts";
import {
  changesBetween,
  hasRepeatedIds,
  mayNeedFinishing,
  type MergeAction,
  MergeFinisher,
  type MergeLeftover,
} from "../plan/merge/finish_merge.ts";
import { splitItems, staleFiles } from "../plan/merge/past_merge.ts";
import type { StaleFile } from "../plan/merge/stale_file.ts";
import type { Plan } from "../plan/plan.ts";
import { conflictMarkers } from "../plan/validate/validate.ts";
import { readRebase } from "./merge_in_progress.ts";
import { doubtsAfterPick } from "./merge_picked_ids.ts";
import { redoneAfterSquash } from "./merge_redone.ts";
import { recentRebases } from "./rebases.ts";
import { currentBranch, gitFolder, gitLines, resolveCommit } from "./run.ts";
import {
  type Parents,
  PLAN_PLACES,
  prepareMerge,
  readBlob,
  readSnapshot,
  workingSnapshot,
} from "./snapshots.ts";

/** How many merges, and how many rebases, are looked at. */
const RECENT = 10;

export interface FinishedMerges {
  /** The plan with the changes made. */
  plan: Plan;
  /** They may include the views and the tags. */
  changes: FileChange[];
  actions: MergeAction[];
  skipped: MergeLeftover[];
  /** By ID, as they were before: the items that a merge has left in two places. */
  splitItems?: ReadonlyMap<string, Item>;
}

interface PastMerge extends Parents {
  /** The commit that it gave; absent while it is under way. */
  result?: string;
  time: number;
}

/** Reads git's history, and writes nothing. */
export async function finishMerges(root: string, plan: Plan, now: Date): Promise<FinishedMerges> {
  const nothing = { plan, changes: [], actions: [], skipped: [] };
  if (conflictMarkers(plan).length > 0) return nothing;
  const branch = await currentBranch(root);
  if (typeof branch !== "string" && branch.error.code !== "DETACHED_HEAD") return nothing;

  const before = workingSnapshot(root, plan);
  const merges = await recentMerges(root);
  const last = merges.at(-1);
  const redone = last && await redoneAfterSquash(root, last, before);
  if (!redone && !mayNeedFinishing(plan)) {
    return { ...nothing, skipped: await doubtsAfterPick(root, before) };
  }
  const finisher = new MergeFinisher(before);
  if (redone) finisher.redo(redone);
  // In the middle of a rebase, the versions that reminders name are yet to come.
  if (!await readRebase(root)) finisher.followReminders(await remindedVersions(root, plan));
  const split = new Map<string, Item>();
  const past = [...merges, ...await recentRebases(root, RECENT)];
  for (const parents of past.sort((a, b) => a.time - b.time)) {
    const [merge, result] = await Promise.all([
      prepareMerge(root, parents),
      (parents === last && redone) ||
      (parents.result ? readSnapshot(root, parents.result) : before),
    ]);
    for (const stale of staleFiles(merge, { result, present: finisher.plan })) {
      if (finisher.isPending(stale) && !await wasUpdated(root, stale, parents)) {
        finisher.renumber(stale);
      }
    }
    finisher.joinArchivedTwice(merge);
    for (const item of splitItems(merge, finisher.plan)) split.set(item.id, item);
    finisher.archiveFinishedPhases(merge, now);
  }

  const { files, actions, skipped } = finisher;
  const changes = changesBetween(before, files);
  // With two items under one ID, the remedies have yet to say which is which.
  if (!hasRepeatedIds(finisher.plan)) skipped.push(...await doubtsAfterPick(root, files));
  return {
    plan: plan.with(changes.filter(({ path }) => isPlanFile(path))),
    changes,
    actions,
    skipped,
    splitItems: split,
  };
}

/** The versions of files that the plan's reminders name, where the repository has them. */
async function remindedVersions(root: string, plan: Plan): Promise<Map<string, string>> {
  const versions = new Map<string, string>();
  for (const { stale } of [...plan.files.values()].flatMap(remindersIn)) {
    const text = stale && await readBlob(root, stale.blob);
    if (text !== undefined) versions.set(stale!.blob, text);
  }
  return versions;
}

/** Whether a commit has had the file's new IDs. If so, what it says today was meant that way. */
async function wasUpdated(root: string, stale: StaleFile, { result }: PastMerge): Promise<boolean> {
  if (!result) return false;
  const range = ["--ancestry-path", "--reverse", `${result}..HEAD`];
  const later = await gitLines(root, "rev-list", ...range, "--", stale.path);
  for (const commit of [result, ...later.slice(0, RECENT)]) {
    const text = (await readSnapshot(root, commit)).get(stale.path);
    if (text !== undefined && stale.update(text) === text) return true;
  }
  return false;
}

/** Oldest first. The last may be under way. */
export async function recentMerges(root: string): Promise<PastMerge[]> {
  const options = ["--merges", "--full-history", "--timestamp", `--max-count=${RECENT}`];
  const listed = await gitLines(root, "rev-list", ...options, "HEAD", "--", ...PLAN_PLACES);
  const merges: PastMerge[] = [];
  for (const line of listed.reverse()) {
    const [time, result] = line.split(" ");
    const [ours, theirs, third] = await gitLines(root, "rev-parse", `${result}^@`);
    if (ours && theirs && !third) merges.push({ ours, theirs, result, time: Number(time) });
  }
  const theirs = await resolveCommit(root, "MERGE_HEAD") ?? await squashUnderWay(root);
  const ours = theirs && await resolveCommit(root, "HEAD");
  if (ours) merges.push({ ours, theirs, time: Infinity });
  return merges;
}

/** A squash names its commits only in the message that it prepares, the newest first. */
async function squashUnderWay(root: string): Promise<string | undefined> {
  const message = readText(join(await gitFolder(root), "SQUASH_MSG"));
  const commit = /^commit ([\da-f]+)/m.exec(message ?? "")?.[1];
  return commit && await resolveCommit(root, commit);
}
