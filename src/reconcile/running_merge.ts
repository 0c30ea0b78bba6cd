/** Finds out which commits git is merging when it calls the driver, which it does not say. */
import { blobId } from "../git/blobs.ts";
import { textAt } from "../git/commits.ts";
import { commitsWithBlob } from "../git/history.ts";
import { commitsBeingMerged } from "../git/merging.ts";
import { readRebase } from "../git/rebases.ts";
import { resolveCommit } from "../git/run.ts";
import type { PlanMerge, Snapshot } from "../plan/merge/plan_merge.ts";
import type { Three } from "../plan/merge/three_way.ts";
import { type Parents, pickOf, prepareMerge, rebaseOf } from "./prepare_merge.ts";
import { readIfThere } from "./snapshots.ts";

/** The merge that a file is part of, and the versions to merge. */
export interface RunningMerge {
  merge: PlanMerge;
  texts: Three<string>;
  /** The plans that `texts` are from. */
  versions: Three<Snapshot>;
}

/**
 * A rebase, a cherry-pick, a revert or a stash brings one commit's change, but not the commits
 * before it. This is the commit whose plan is applied, and the one from which it is reckoned.
 */
export interface AppliedChange {
  theirs: string;
  base: string;
}

export function applying(commit: string): AppliedChange {
  return { theirs: commit, base: `${commit}^` };
}

export function reverting(commit: string): AppliedChange {
  return { theirs: `${commit}^`, base: commit };
}

/** The three plans that git merges to apply the change. */
export async function versionsOf(root: string, change: AppliedChange): Promise<Three<Snapshot>> {
  const read = (name: string) => readIfThere(root, name);
  const [base, ours, theirs] = await Promise.all([
    read(change.base),
    read("HEAD"),
    read(change.theirs),
  ]);
  return { base, ours, theirs };
}

/** The latest commit that gave the file this text. With `before`, its parent must have had that. */
export async function commitWith(
  root: string,
  { path, text, before }: { path: string; text: string; before?: string },
): Promise<string | undefined> {
  for await (const commit of commitsWithBlob(root, { path, blob: await blobId(root, text) })) {
    if (before === undefined || (await textAt(root, `${commit}^`, path) ?? "") === before) {
      return commit;
    }
  }
  return undefined;
}

/** Gives nothing if their text is from no commit, as with a patch. */
export async function findMerge(
  root: string,
  { path, texts }: { path: string; texts: Three<string> },
): Promise<RunningMerge | undefined> {
  // Their text must be that commit's: a merge or a rebase may apply a stash on its way.
  const isSource = async (commit: string) =>
    (await textAt(root, commit, path))?.replaceAll("\r", "") ===
      texts.theirs.replaceAll("\r", "");
  const [theirs, ...more] = commitsBeingMerged();
  if (theirs && more.length === 0 && await isSource(theirs)) {
    const parents = { ours: (await resolveCommit(root, "HEAD"))!, theirs };
    const merge = await prepareMerge(root, parents);
    // After a squash, or where there are two ancestors, this is not the base that git gives.
    return {
      merge,
      texts: { ...texts, base: merge.textsOf(path).base },
      versions: merge.snapshots,
    };
  }
  const taking = async (change: AppliedChange, parents: Parents) => ({
    merge: await prepareMerge(root, parents),
    texts,
    versions: await versionsOf(root, change),
  });
  const rebase = await readRebase(root);
  if (rebase && await isSource(rebase.replayed)) {
    return await taking(applying(rebase.replayed), rebaseOf(rebase));
  }
  // A cherry-pick, a revert or a stash leaves no trace while it runs.
  if (!await resolveCommit(root, "HEAD")) return undefined;
  const picked = await commitWith(root, { path, text: texts.theirs, before: texts.base });
  if (picked) return await taking(applying(picked), pickOf(picked, () => true));
  const reverted = await commitWith(root, { path, text: texts.base, before: texts.theirs });
  return reverted ? await taking(reverting(reverted), pickOf(reverted, () => true)) : undefined;
}
