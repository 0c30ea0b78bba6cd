/** Merges a commit into the branch. Git merges the code; the plan is merged here, as a whole. */
import { join } from "pathe";
import { blobId } from "../git/blobs.ts";
import { commitMerge } from "../git/merging.ts";
import type { Repository } from "../git/repository.ts";
import { type GitFailure, gitFailure, resolveObject } from "../git/run.ts";
import { MergeFinisher } from "../plan/merge/finish_merge.ts";
import type { PlanMerge, Snapshot } from "../plan/merge/plan_merge.ts";
import { prepareMerge } from "./prepare_merge.ts";

interface MergeRequest {
  repository: Repository;
  commit: string;
  message: string;
  now: Date;
  /** The IDs that a renumbered item must not get. */
  reservedIds: string[];
}

interface MergeMade {
  ok: true;
  /** The branch's items that had to give way to the commit's. */
  renumbered: { from: string; to: string }[];
}

/** The tree must be clean, and the caller holds the lock. A merge that fails is taken back. */
export async function mergeCommit(
  root: string,
  request: MergeRequest,
): Promise<MergeMade | GitFailure> {
  const { repository, commit, message, now, reservedIds } = request;
  const merge = await prepareMerge(root, {
    ours: "HEAD",
    theirs: commit,
    keeper: "theirs",
    reservedIds,
  });
  const garbled = [
    ...await filesNotUtf8(root, "HEAD", merge.snapshots.ours),
    ...await filesNotUtf8(root, commit, merge.snapshots.theirs),
  ];
  if (garbled.length > 0) {
    const advice = "a file of the plan is not UTF-8 here or on the trunk; commit it as UTF-8 first";
    return gitFailure("MERGE_REFUSED", advice, { files: [...new Set(garbled)] });
  }
  const { files, conflicts } = mergePlan(merge, now);
  const fromTop = (path: string) => join(repository.prefix, path);
  const failure = await commitMerge(repository.top, {
    commit,
    message,
    texts: new Map(Array.from(files, ([path, text]) => [fromTop(path), text])),
    conflicts: conflicts.map(fromTop),
    idleDriver: "stepwell",
  });
  const renumbered = Array.from(merge.renames.ours, ([from, to]) => ({ from, to }));
  return failure ?? { ok: true, renumbered };
}

/** Gives the files that git may not get right by itself, and the paths that have conflicts. */
function mergePlan(
  merge: PlanMerge,
  now: Date,
): { files: Map<string, string>; conflicts: string[] } {
  const merged = merge.paths.map((path) => ({ path, ...merge.file(path) }));
  const conflicts = merged.filter((file) => file.conflicts > 0).map(({ path }) => path);
  const finisher = new MergeFinisher(
    new Map(merged.filter(({ text }) => text !== "").map(({ path, text }) => [path, text])),
  );
  if (conflicts.length === 0) finisher.combineEndings(merge, now);
  const files = [...finisher.files].filter(([path, text]) => {
    // After a squash git has another base, so it is sure to agree only where the sides do.
    const { ours, theirs } = merge.textsOf(path);
    return text !== ours || text !== theirs;
  });
  return {
    files: new Map(files),
    conflicts: conflicts.concat(finisher.skipped.map(({ file }) => file)),
  };
}

/** Reading has replaced bytes of these, so their text must not be written back. */
async function filesNotUtf8(root: string, commit: string, snapshot: Snapshot): Promise<string[]> {
  const paths: string[] = [];
  for (const [path, text] of snapshot) {
    if (!text.includes("\uFFFD")) continue;
    const blob = await resolveObject(root, `${commit}:./${path}`);
    if (blob !== await blobId(root, text)) paths.push(path);
  }
  return paths;
}
