/** Pulls the trunk into a worktree's branch, or pushes that to the trunk. No remote is involved. */
import { plural } from "../../base/words.ts";
import type { Repository } from "../../git/repository.ts";
import {
  currentBranch,
  type GitFailure,
  gitFailure,
  resolveCommit,
  unfinishedWork,
} from "../../git/run.ts";
import {
  type Divergence,
  divergence,
  fastForward,
  filesChangedSince,
  listWorktrees,
  type Worktree,
} from "../../git/worktree_list.ts";
import { nativePath } from "../../host/mod.ts";
import { validate } from "../../plan/validate/validate.ts";
import { mergeCommit } from "../../reconcile/merge_commit.ts";
import { transact } from "../../store/journal/transaction.ts";
import { readPlan } from "../../store/plan/load.ts";
import { Siblings } from "../../store/plan/siblings.ts";
import type { Caller } from "../caller.ts";
import { repositoryOf, unsavedFiles } from "./status.ts";

interface SyncRequest {
  direction: "pull" | "push";
  dryRun: boolean;
}

/** What git refuses is a result, not an error. */
export type SyncOutcome = PullPreview | Pulled | PushPreview | Pushed | SyncRequest & GitFailure;

interface Done<Direction, DryRun> {
  direction: Direction;
  dryRun: DryRun;
  ok: true;
  branch: string;
  trunk: string;
}

/** What a pull would bring. Paths are relative to the top of the worktree. */
export interface PullPreview extends Done<"pull", true> {
  /** How many of the trunk's commits the branch lacks. */
  behind: number;
  /** The files that those commits change. */
  files: string[];
  /** Those of them that the branch has changed too. */
  overlap: string[];
}

/** A pull that was made. */
interface Pulled extends Done<"pull", false> {
  /** Whether it needed no merge commit. */
  fastForward: boolean;
  /** How many files it changed. */
  mergedFiles: number;
  /** The branch's items whose IDs the trunk had given to others. */
  renumbered: { from: string; to: string }[];
  validation: ValidationCounts;
}

/** What a push would do. */
interface PushPreview extends Done<"push", true> {
  /** How many of the branch's commits the trunk lacks. */
  ahead: number;
  /** The commit that the trunk would move to. */
  target: string;
  preconditionMet: boolean;
  /** Why it is not met. */
  obstacle?: GitFailure["error"];
}

/** A push that was made. */
interface Pushed extends Done<"push", false> {
  validation: ValidationCounts;
}

/** How many findings and warnings `validate` has. */
export interface ValidationCounts {
  ok: boolean;
  findings: number;
  warnings: number;
}

/** Where a worktree stands in its repository. */
interface BranchDistance extends Divergence {
  repository: Repository;
  branch: string;
  commit: string;
  /** The main worktree. */
  trunk: Worktree & { branch: string; commit: string };
}

export function syncWithTrunk(request: SyncRequest, caller: Caller): Promise<SyncOutcome> {
  const { direction, dryRun } = request;
  const sync = async () => {
    const distance = await distanceWhenClean(caller.codeRoot);
    if ("error" in distance) return { ...request, ...distance };
    const act = dryRun ? { pull: previewPull, push: previewPush } : { pull, push };
    return { ...request, ...await act[direction](distance, caller) };
  };
  // Under the lock, no write to the plan comes between the check for a clean tree and the merge.
  return dryRun ? sync() : transact(caller.codeRoot, sync);
}

function previewPull(distance: BranchDistance): PullPreview {
  const { behind, trunkFiles: files, overlap } = distance;
  return { ...done("pull", true, distance), behind, files, overlap };
}

async function pull(
  distance: BranchDistance,
  { codeRoot, planRoot, now }: Caller,
): Promise<Pulled | GitFailure> {
  const { repository, branch, trunk, ahead, behind } = distance;
  const isFastForward = ahead === 0 || behind === 0;
  let renumbered: Pulled["renumbered"] = [];
  if (!isFastForward) {
    const siblings = new Siblings(codeRoot);
    const merged = await mergeCommit(codeRoot, {
      repository,
      commit: trunk.commit,
      message: `Merge branch '${trunk.branch}' into ${branch}`,
      now: now(),
      reservedIds: siblings.reservedIds(),
    });
    if (!merged.ok) return merged;
    renumbered = merged.renumbered;
    siblings.recordIds(renumbered.map(({ to }) => to));
  } else if (behind > 0) {
    const detail = await fastForward({ path: codeRoot, isBare: false }, trunk.commit);
    if (detail !== undefined) {
      return gitFailure("MERGE_REFUSED", "git refused the merge", { detail });
    }
  }
  return {
    ...done("pull", false, distance),
    fastForward: isFastForward,
    mergedFiles: (await filesChangedSince(repository.top, distance.commit)).length,
    renumbered,
    validation: validationCounts(planRoot),
  };
}

async function previewPush(distance: BranchDistance): Promise<PushPreview | GitFailure> {
  const failure = await obstacleTo(distance);
  if (failure?.error.code === "ON_TRUNK_BRANCH") return failure;
  return {
    ...done("push", true, distance),
    ahead: distance.ahead,
    target: distance.commit,
    preconditionMet: !failure,
    obstacle: failure?.error,
  };
}

async function push(distance: BranchDistance, { planRoot }: Caller): Promise<Pushed | GitFailure> {
  const { trunk, commit } = distance;
  const failure = await obstacleTo(distance);
  if (failure) return failure;
  const detail = await fastForward(trunk, commit);
  if (detail !== undefined) {
    return gitFailure("MERGE_REFUSED", `git refused to move ${trunk.branch}`, { detail });
  }
  const validation = validationCounts(planRoot);
  return { ...done("push", false, distance), validation };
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
  const files = trunk.isBare ? [] : await unsavedFiles(trunk.path, repository);
  if (files.length === 0) return undefined;
  const message = `${nativePath(trunk.path)} has uncommitted changes; commit or stash them first`;
  return gitFailure("TRUNK_DIRTY", message, { files });
}

/** Fails unless this worktree and the main one are on a branch, and this one is clean. */
async function distanceWhenClean(root: string): Promise<BranchDistance | GitFailure> {
  const branch = await currentBranch(root);
  if (typeof branch !== "string") return branch;
  const repository = repositoryOf(root);
  if ("error" in repository) return repository;
  const [[main], commit, unfinished, files] = await Promise.all([
    listWorktrees(root),
    resolveCommit(root, "HEAD"),
    unfinishedWork(root),
    unsavedFiles(repository.top, repository),
  ]);
  if (!main?.branch) {
    return gitFailure("DETACHED_HEAD", "the main worktree is on no branch; switch it to the trunk");
  }
  if (files.length > 0) {
    const message = "there are uncommitted changes; commit or stash them first";
    return gitFailure("DIRTY_TREE", message, { files });
  }
  if (unfinished) return gitFailure("MERGE_REFUSED", unfinished);
  if (!commit || !main.commit) {
    return gitFailure(
      "MERGE_REFUSED",
      `${commit ? main.branch : branch} has no commit yet; make one`,
    );
  }
  const trunk = { ...main, branch: main.branch, commit: main.commit };
  const distance = await divergence(root, { commit, trunk: trunk.commit });
  return { repository, branch, commit, trunk, ...distance };
}

function done<const Direction, const DryRun>(
  direction: Direction,
  dryRun: DryRun,
  { branch, trunk }: BranchDistance,
): Done<Direction, DryRun> {
  return { direction, dryRun, ok: true, branch, trunk: trunk.branch };
}

function validationCounts(planRoot: string): ValidationCounts {
  const { findings, warnings } = validate(readPlan(planRoot, { lenient: true }));
  return { ok: findings.length === 0, findings: findings.length, warnings: warnings.length };
}
