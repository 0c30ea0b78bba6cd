import { type GitFailure, gitFailure } from "../../git/run.ts";
import { fastForward, uncommittedFiles } from "../../git/workstreams.ts";
import { nativePath } from "../../host/mod.ts";
import { plural } from "../style.ts";
import {
  type BranchDistance,
  planPlaces,
  type ValidationCounts,
  validationCounts,
} from "./branch_distance.ts";

/** What a push would do. */
export interface PushPreview {
  ok: true;
  branch: string;
  trunk: string;
  /** How many of the branch's commits the trunk lacks. */
  ahead: number;
  /** The commit that the trunk would move to. */
  target: string;
  preconditionMet: boolean;
  /** Why it is not met. */
  obstacle?: GitFailure["error"];
}

/** A push that was made. */
export interface Pushed {
  ok: true;
  branch: string;
  trunk: string;
  validation: ValidationCounts;
}

export async function previewPush(distance: BranchDistance): Promise<PushPreview | GitFailure> {
  const { branch, trunk, ahead, commit } = distance;
  const failure = await obstacleTo(distance);
  if (failure?.error.code === "ON_TRUNK_BRANCH") return failure;
  return {
    ok: true,
    branch,
    trunk: trunk.branch,
    ahead,
    target: commit,
    preconditionMet: !failure,
    obstacle: failure?.error,
  };
}

/** The caller holds the lock, which all worktrees share. */
export async function push(root: string, distance: BranchDistance): Promise<Pushed | GitFailure> {
  const { branch, trunk, commit } = distance;
  const failure = await obstacleTo(distance);
  if (failure) return failure;
  const detail = await fastForward(trunk, commit);
  if (detail !== undefined) {
    return gitFailure("MERGE_REFUSED", `git refused to move ${trunk.branch}`, { detail });
  }
  return { ok: true, branch, trunk: trunk.branch, validation: validationCounts(root) };
}

async function obstacleTo(distance: BranchDistance): Promise<GitFailure | undefined> {
  const { repository, branch, trunk, behind } = distance;
  if (branch === trunk.branch) {
    return gitFailure("ON_TRUNK_BRANCH", `${branch} is the trunk; push from another worktree`);
  }
  if (behind > 0) {
    const lack = `${branch} lacks ${plural(behind, "commit")} of ${trunk.branch}`;
    return gitFailure("STALE_BRANCH", `${lack}; run \`stepwell sync pull --apply\` first`);
  }
  const files = trunk.isBare
    ? []
    : await uncommittedFiles(trunk.path, planPlaces(repository.prefix));
  if (files.length === 0) return undefined;
  const message = `${nativePath(trunk.path)} has uncommitted changes; commit or stash them first`;
  return gitFailure("TRUNK_DIRTY", message, { files });
}
