/** Finds out which commits git is merging when it calls the driver, which it does not say. */
import process from "node:process";
import { join } from "../host/path.ts";
import { readText } from "../host/text_file.ts";
import type { PlanMerge } from "../plan/merge/plan_merge.ts";
import type { Three } from "../plan/merge/three_way.ts";
import { latestOnto, rebaseOf } from "./rebases.ts";
import { git, gitFolder, resolveCommit } from "./run.ts";
import { mergeBases, type Parents, prepareMerge } from "./snapshots.ts";

/** The merge that a file is part of, and the versions to merge. */
export interface MergeInProgress {
  merge: PlanMerge;
  texts: Three<string>;
}

/** Gives nothing for a cherry-pick, a revert or a stash, which leave no trace while they run. */
export async function findMerge(
  root: string,
  { path, texts }: { path: string; texts: Three<string> },
): Promise<MergeInProgress | undefined> {
  // Their text must be that commit's: a merge or a rebase may apply a stash on its way.
  const isSource = async (commit: string) => {
    const { code, stdout } = await git(root, "cat-file", "blob", `${commit}:./${path}`);
    return code === 0 && stdout.replaceAll("\r", "") === texts.theirs.replaceAll("\r", "");
  };
  const [theirs, ...more] = Object.keys(process.env)
    .flatMap((name) => /^GITHEAD_([\da-f]+)$/i.exec(name)?.[1]?.toLowerCase() ?? []);
  if (theirs && more.length === 0 && await isSource(theirs)) {
    const parents = { ours: (await resolveCommit(root, "HEAD"))!, theirs };
    const [merge, bases] = await Promise.all([
      prepareMerge(root, parents),
      mergeBases(root, parents),
    ]);
    const base = bases.length > 1 ? merge.textsOf(path).base : texts.base;
    return { merge, texts: { ...texts, base } };
  }
  const rebase = await readRebase(root);
  if (!rebase || !await isSource(rebase.replayed)) return undefined;
  return { merge: await prepareMerge(root, rebase), texts };
}

async function readRebase(root: string): Promise<Parents & { replayed: string } | undefined> {
  const folder = await gitFolder(root);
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
