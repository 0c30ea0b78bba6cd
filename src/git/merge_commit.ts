/** Merges a commit into the branch. Git merges the code; the plan is merged here, as a whole. */
import { join } from "../host/path.ts";
import { MergeFinisher } from "../plan/merge/finish_merge.ts";
import type { PlanMerge, Snapshot } from "../plan/merge/plan_merge.ts";
import type { Repository } from "./repository.ts";
import {
  complaintOf,
  git,
  type GitFailure,
  gitFailure,
  gitLines,
  gitOutput,
  listedPaths,
  resolveCommit,
} from "./run.ts";
import { prepareMerge } from "./snapshots.ts";

export interface MergeRequest {
  repository: Repository;
  commit: string;
  message: string;
  now: Date;
  /** The IDs that a renumbered item must not get. */
  reservedIds: string[];
}

export interface MergeMade {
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

  // What git makes of the plan is replaced below, so the driver need not run.
  const noDriver = ["-c", "merge.stepwell.driver=false"];
  const options = ["--no-ff", "--no-commit", "--no-squash"];
  const started = await git(root, ...noDriver, "merge", ...options, commit);
  if (!await resolveCommit(root, "MERGE_HEAD")) {
    return gitFailure("MERGE_REFUSED", "git refused the merge", { detail: complaintOf(started) });
  }
  try {
    const { top, prefix } = repository;
    for (const [path, text] of files) await stage(top, join(prefix, path), text);
    const unmerged = listedPaths(await git(top, "diff", "--name-only", "--diff-filter=U", "-z"));
    const clashing = [...new Set([...conflicts.map((path) => join(prefix, path)), ...unmerged])];
    if (clashing.length > 0) {
      const advice =
        "the changes conflict, so the merge was taken back; settle them with `git merge`";
      return gitFailure("MERGE_CONFLICT", advice, { files: clashing });
    }
    const committed = await git(root, "commit", "--quiet", `--message=${message}`);
    if (committed.code !== 0) {
      return gitFailure("MERGE_REFUSED", "git refused the commit, so the merge was taken back", {
        detail: complaintOf(committed),
      });
    }
  } finally {
    if (await resolveCommit(root, "MERGE_HEAD")) await gitOutput(root, "merge", "--abort");
  }
  return { ok: true, renumbered: Array.from(merge.renames.ours, ([from, to]) => ({ from, to })) };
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
  if (conflicts.length === 0) {
    finisher.joinArchivedTwice(merge);
    finisher.archiveFinishedPhases(merge, now);
  }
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

/** Goes through the index, so that the working file gets the line ends that git would give it. */
async function stage(top: string, path: string, text: string): Promise<void> {
  const blob = await storeBlob(top, text);
  const [entry = "100644"] = await gitLines(top, "ls-files", "--stage", "--", `:(literal)${path}`);
  await gitOutput(top, "update-index", "--add", "--cacheinfo", entry.slice(0, 6), blob, path);
  await gitOutput(top, "checkout-index", "--force", "--index", "--", path);
}

/** Reading has replaced bytes of these, so their text must not be written back. */
async function filesNotUtf8(root: string, commit: string, snapshot: Snapshot): Promise<string[]> {
  const paths: string[] = [];
  for (const [path, text] of snapshot) {
    if (!text.includes("\uFFFD")) continue;
    const blob = await gitOutput(root, "rev-parse", `${commit}:./${path}`);
    if (blob !== await storeBlob(root, text)) paths.push(path);
  }
  return paths;
}

function storeBlob(cwd: string, text: string): Promise<string> {
  return gitOutput({ cwd, stdin: text }, "hash-object", "-w", "--stdin");
}
