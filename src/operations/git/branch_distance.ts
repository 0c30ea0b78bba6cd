/** Where a worktree stands in its repository, which every direction of `sync` starts from. */
import { join } from "pathe";
import { findRepository, type Repository } from "../../git/repository.ts";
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
  listWorktrees,
  uncommittedFiles,
  type Worktree,
} from "../../git/workstreams.ts";
import { PLAN_PLACES } from "../../plan/format/paths.ts";
import { validate } from "../../plan/validate/validate.ts";
import { foldersOf } from "../../store/open/folders.ts";
import { readPlan } from "../../store/plan/load.ts";

/** How many findings and warnings `validate` has. */
export interface ValidationCounts {
  ok: boolean;
  findings: number;
  warnings: number;
}

export interface BranchDistance extends Divergence {
  ok: true;
  repository: Repository;
  branch: string;
  commit: string;
  /** The main worktree. */
  trunk: Worktree & { branch: string; commit: string };
}

/** Fails unless this worktree and the main one are on a branch, and this one is clean. */
export async function distanceWhenClean(root: string): Promise<BranchDistance | GitFailure> {
  const branch = await currentBranch(root);
  if (typeof branch !== "string") return branch;
  const repository = repositoryOf(root);
  if ("error" in repository) return repository;
  const [[main], commit, unfinished, files] = await Promise.all([
    listWorktrees(root),
    resolveCommit(root, "HEAD"),
    unfinishedWork(root),
    uncommittedFiles(repository.top, planPlaces(repository.prefix)),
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
  return { ok: true, repository, branch, commit, trunk, ...distance };
}

export function repositoryOf(root: string): Repository | GitFailure {
  return findRepository(root) ??
    gitFailure("NOT_A_GIT_REPO", "the project is in no git worktree; `git init` makes one");
}

export function validationCounts(root: string): ValidationCounts {
  const { findings, warnings } = validate(readPlan(foldersOf(root).planRoot, { lenient: true }));
  return { ok: findings.length === 0, findings: findings.length, warnings: warnings.length };
}

export function planPlaces(prefix: string): string[] {
  return PLAN_PLACES.map((path) => join(prefix, path));
}
