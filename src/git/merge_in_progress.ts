/** Finds out which commits git is merging when it calls the driver, which it does not say. */
import process from "node:process";
import { join } from "../host/path.ts";
import { readText } from "../host/text_file.ts";
import type { PlanMerge, Snapshot } from "../plan/merge/plan_merge.ts";
import type { Three } from "../plan/merge/three_way.ts";
import { applying, commitWith, pickOf, reverting, type Step, versionsOf } from "./merge_picks.ts";
import { latestOnto, rebaseOf } from "./rebases.ts";
import { gitAnswer, resolveCommit } from "./run.ts";
import { type Parents, prepareMerge, readBlob } from "./snapshots.ts";

/** The merge that a file is part of, and the versions to merge. */
export interface MergeInProgress {
  merge: PlanMerge;
  texts: Three<string>;
  /** The plans that `texts` are from. In a rebase, a cherry-pick or a revert, those of one step. */
  versions: Three<Snapshot>;
}

/** Gives nothing if their text is from no commit, as with a patch. */
export async function findMerge(
  root: string,
  { path, texts }: { path: string; texts: Three<string> },
): Promise<MergeInProgress | undefined> {
  // Their text must be that commit's: a merge or a rebase may apply a stash on its way.
  const isSource = async (commit: string) =>
    (await readBlob(root, `${commit}:./${path}`))?.replaceAll("\r", "") ===
      texts.theirs.replaceAll("\r", "");
  const [theirs, ...more] = Object.keys(process.env)
    .flatMap((name) => /^GITHEAD_([\da-f]+)$/i.exec(name)?.[1]?.toLowerCase() ?? []);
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
  const taking = async (step: Step, parents: Parents) => ({
    merge: await prepareMerge(root, parents),
    texts,
    versions: await versionsOf(root, step),
  });
  const rebase = await readRebase(root);
  if (rebase && await isSource(rebase.replayed)) {
    return await taking(applying(rebase.replayed), rebase);
  }
  // A cherry-pick, a revert or a stash leaves no trace while it runs.
  if (!await resolveCommit(root, "HEAD")) return undefined;
  const picked = await commitWith(root, { path, text: texts.theirs, before: texts.base });
  if (picked) return await taking(applying(picked), pickOf(picked, () => true));
  const reverted = await commitWith(root, { path, text: texts.base, before: texts.theirs });
  return reverted ? await taking(reverting(reverted), pickOf(reverted, () => true)) : undefined;
}

/** The rebase that is under way, and the commit that it is replaying. */
export async function readRebase(
  root: string,
): Promise<Parents & { replayed: string } | undefined> {
  const folder = (await gitAnswer(root, "rev-parse", "--absolute-git-dir"))?.trim();
  if (!folder) return undefined;
  for (const backend of ["rebase-merge", "rebase-apply"]) {
    const read = (name: string) => readText(join(folder, backend, name))?.trim();
    const replayed = read("original-commit") ??
      /^\w+ (?:-[cC] )?([\da-f]{4,})\b/.exec(read("done")?.split("\n").at(-1) ?? "")?.[1];
    if (!replayed) continue;
    // `git rebase --apply` writes these two files only once it has stopped.
    const onto = read("onto") ?? await latestOnto(root);
    const branch = read("orig-head") ?? await resolveCommit(root, "ORIG_HEAD");
    if (onto && branch) return { ...rebaseOf({ branch, onto }), replayed };
  }
  return undefined;
}
