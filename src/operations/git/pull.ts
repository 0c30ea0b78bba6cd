import { mergeCommit } from "../../reconcile/merge_commit.ts";
import { type GitFailure, gitFailure } from "../../git/run.ts";
import { fastForward, filesChangedSince } from "../../git/workstreams.ts";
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
  const isFastForward = ahead === 0 || behind === 0;
  let renumbered: Pulled["renumbered"] = [];
  if (!isFastForward) {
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
    const detail = await fastForward({ path: root, isBare: false }, trunk.commit);
    if (detail !== undefined) {
      return gitFailure("MERGE_REFUSED", "git refused the merge", { detail });
    }
  }
  const changed = await filesChangedSince(repository.top, distance.commit);
  return {
    ok: true,
    branch,
    trunk: trunk.branch,
    fastForward: isFastForward,
    mergedFiles: changed.length,
    renumbered,
    validation: validationCounts(root),
  };
}
