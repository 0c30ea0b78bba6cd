/** Finds out which commits git is merging when it calls the driver, which it does not say. */
import { blobId } from "../git/blobs.ts";
import { textAt } from "../git/commits.ts";
import { commitsWithBlob } from "../git/history.ts";
import { commitsBeingMerged } from "../git/merging.ts";
import { readRebase } from "../git/rebases.ts";
import { resolveCommit } from "../git/run.ts";
import type { Three } from "../plan/merge/three_way.ts";
import {
  type MergeOfVersions,
  type Parents,
  pickOf,
  prepareVersions,
  rebaseOf,
  revertOf,
} from "./prepare_merge.ts";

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

/** The merge that a file is part of, and its texts to merge. Nothing if theirs is from no commit. */
export async function findMerge(
  root: string,
  { path, texts }: { path: string; texts: Three<string> },
): Promise<(MergeOfVersions & { texts: Three<string> }) | undefined> {
  const parents = await runningParents(root, path, texts);
  if (!parents) return undefined;
  const { merge, versions } = await prepareVersions(root, parents);
  // After a squash, or where there are two ancestors, this is not the base that git gives.
  const base = parents.applies ? texts.base : merge.textsOf(path).base;
  return { merge, versions, texts: { ...texts, base } };
}

async function runningParents(
  root: string,
  path: string,
  texts: Three<string>,
): Promise<Parents | undefined> {
  const ours = await resolveCommit(root, "HEAD");
  if (!ours) return undefined;
  // Their text must be that commit's: a merge or a rebase may apply a stash on its way.
  const isSource = async (commit: string) =>
    (await textAt(root, commit, path))?.replaceAll("\r", "") === texts.theirs.replaceAll("\r", "");
  const [theirs, ...more] = commitsBeingMerged();
  if (theirs && more.length === 0 && await isSource(theirs)) return { ours, theirs };
  const rebase = await readRebase(root);
  if (rebase && await isSource(rebase.replayed)) return rebaseOf(rebase);
  // A cherry-pick, a revert or a stash leaves no trace while it runs.
  const picked = await commitWith(root, { path, text: texts.theirs, before: texts.base });
  if (picked) return pickOf(picked, () => true);
  const reverted = await commitWith(root, { path, text: texts.base, before: texts.theirs });
  return reverted ? revertOf(reverted) : undefined;
}
