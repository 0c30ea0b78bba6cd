import { mergeCommit } from "../../git/merge_commit.ts";
import { complaintOf, git, type GitFailure, gitFailure, listedPaths } from "../../git/run.ts";
import { Siblings } from "../../store/plan/siblings.ts";
import { type BranchDistance, type ValidationCounts, validationCounts } from "./branch_distance.ts";

/** What a pull would bring. Paths are relative to the top of the worktree. */
export interface PullPreview {
  ok: true;
  branch: string;
  trunk: string;
  /** How many of the trunk's commits the branch lacks. */
  behind: number;
  /** The files that those commits change. */
  files: string[];
  /** Those of them that the branch has changed too. */
  overlap: string[];
}

/** A pull that was made. */
export interface Pulled {
  ok: true;
  branch: string;
  trunk: string;
  /** Whether it needed no merge commit. */
  fastForward: boolean;
  /** How many files it changed. */
  mergedFiles: number;
  /** The branch's items whose IDs the trunk had given to others. */
  renumbered: { from: string; to: string }[];
  validation: ValidationCounts;
}

export function previewPull(
  { branch, trunk, behind, trunkFiles, overlap }: BranchDistance,
): PullPreview {
  return { ok: true, branch, trunk: trunk.branch, behind, files: trunkFiles, overlap };
}

/** The caller holds the lock. */
export async function pull(
  root: string,
  distance: BranchDistance,
  now: Date,
): Promise<Pulled | GitFailure> {
  const { repository, branch, trunk, ahead, behind } = distance;
  const fastForward = ahead === 0 || behind === 0;
  let renumbered: Pulled["renumbered"] = [];
  if (!fastForward) {
    const message = `Merge branch '${trunk.branch}' into ${branch}`;
    const siblings = new Siblings(root);
    const reservedIds = siblings.reservedIds();
    const merged = await mergeCommit(root, {
      repository,
      commit: trunk.commit,
      message,
      now,
      reservedIds,
    });
    if (!merged.ok) return merged;
    renumbered = merged.renumbered;
    siblings.recordIds(renumbered.map(({ to }) => to));
  } else if (behind > 0) {
    const result = await git(root, "merge", "--ff-only", "--no-squash", trunk.commit);
    if (result.code !== 0) {
      return gitFailure("MERGE_REFUSED", "git refused the merge", { detail: complaintOf(result) });
    }
  }
  const changed = await git(repository.top, "diff", "--name-only", "-z", distance.commit, "HEAD");
  return {
    ok: true,
    branch,
    trunk: trunk.branch,
    fastForward,
    mergedFiles: listedPaths(changed).length,
    renumbered,
    validation: validationCounts(root),
  };
}
