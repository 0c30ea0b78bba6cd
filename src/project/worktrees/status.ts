/** Compares every worktree of the repository with the trunk, the branch of the main one. */
import { join } from "pathe";
import { findRepository, type Repository } from "../../git/repository.ts";
import { currentBranch, type GitFailure, gitFailure } from "../../git/run.ts";
import { uncommitted } from "../../git/working_tree.ts";
import {
  divergence,
  findHusks,
  lastCommit,
  listWorktrees,
  type Worktree,
} from "../../git/worktree_list.ts";
import { absolutePath, host, nativePath } from "../../host/mod.ts";
import { PLAN_PLACES } from "../../plan/format/paths.ts";
import { pathsIn } from "../../plan/item/fields.ts";
import type { PlanMerge } from "../../plan/merge/plan_merge.ts";
import { mapThree } from "../../plan/merge/three_way.ts";
import type { Plan } from "../../plan/plan.ts";
import { prepareMerge } from "../../reconcile/prepare_merge.ts";
import { loadPlan } from "../../store/plan/load.ts";
import type { Folders } from "../../store/plan/location.ts";

/** What stands for a branch where none is checked out. */
const DETACHED = "HEAD";

/** One worktree, compared with the trunk. Files are relative to its top. */
interface WorktreeStatus {
  path: string;
  branch: string;
  dirty: boolean;
  ahead: number;
  behind: number;
  lastSubject: string;
  lastCommitIso: string;
  /** The files that both it and the trunk have changed. */
  overlap: string[];
  /** The files that it has changed and that open items name as their Location. */
  predictedOverlap: { path: string; openItems: string[] }[];
  /** The IDs and steps that it and the trunk have each given to something else. */
  idCollisions: string[];
}

/** Every worktree of the repository, the main one first. */
export interface SyncStatus {
  ok: true;
  /** The branch of the main worktree. */
  trunk: string;
  /** The branch of this one. */
  current: string;
  worktrees: WorktreeStatus[];
  /** Folders of worktrees that git no longer knows. */
  husks: string[];
  /** Worktrees whose folder is gone. */
  prunable: string[];
}

export async function syncStatus(
  { codeRoot: root, planRoot }: Folders,
): Promise<SyncStatus | GitFailure> {
  const branch = await currentBranch(root);
  if (typeof branch !== "string" && branch.error.code !== "DETACHED_HEAD") return branch;
  const repository = repositoryOf(root);
  if ("error" in repository) return repository;
  const all = await listWorktrees(root);
  const trunk = all[0]!;
  const plan = await loadPlan(planRoot, { lenient: true });
  const worktrees: WorktreeStatus[] = [];
  for (const worktree of all.filter(({ isBare, isPrunable }) => !isBare && !isPrunable)) {
    worktrees.push(await statusOf(worktree, { root, trunk, plan, prefix: repository.prefix }));
  }
  return {
    ok: true,
    trunk: trunk.branch ?? DETACHED,
    current: typeof branch === "string" ? branch : DETACHED,
    worktrees,
    husks: findHusks(all, absolutePath(host.realPath(repository.commonFolder))).map(nativePath),
    prunable: all.filter(({ isPrunable }) => isPrunable).map(({ path }) => nativePath(path)),
  };
}

export function repositoryOf(root: string): Repository | GitFailure {
  return findRepository(root) ??
    gitFailure("NOT_A_GIT_REPO", "the project is in no git worktree; `git init` makes one");
}

/** A worktree's tracked files with uncommitted changes, and untracked ones where the plan lies. */
export async function unsavedFiles(
  top: string,
  { prefix }: Pick<Repository, "prefix">,
): Promise<string[]> {
  const isInPlan = (path: string) =>
    PLAN_PLACES.some((place) => `${path}/`.startsWith(join(prefix, place, "/")));
  const files = (await uncommitted(top)).filter(({ path, isTracked }) =>
    isTracked || isInPlan(path)
  );
  return [...new Set(files.map(({ path }) => path))];
}

async function statusOf(
  { path, branch, commit }: Worktree,
  { root, trunk, plan, prefix }: { root: string; trunk: Worktree; plan: Plan; prefix: string },
): Promise<WorktreeStatus> {
  const [{ ahead, behind, ownFiles, overlap }, unsaved, last] = await Promise.all([
    divergence(root, { commit, trunk: trunk.commit }),
    unsavedFiles(path, { prefix }),
    lastCommit(path),
  ]);
  const merge = ahead > 0 && behind > 0 &&
    await prepareMerge(root, { ours: commit!, theirs: trunk.commit!, keeper: "theirs" });
  return {
    path: nativePath(path),
    branch: branch ?? DETACHED,
    dirty: unsaved.length > 0,
    ahead,
    behind,
    lastSubject: last.subject,
    lastCommitIso: last.time,
    overlap,
    predictedOverlap: namedByItems(ownFiles, plan, prefix),
    idCollisions: merge ? collisions(merge) : [],
  };
}

function namedByItems(
  files: string[],
  plan: Plan,
  prefix: string,
): WorktreeStatus["predictedOverlap"] {
  const places = plan.backlog.items.filter(({ open }) => open).flatMap((item) =>
    pathsIn(item.value("location") ?? "")
      .map((place) => ({ id: item.id, place: join(prefix, place, "/") }))
  );
  return files.flatMap((path) => {
    const ids = places.filter(({ place }) => `${path}/`.startsWith(place)).map(({ id }) => id);
    return ids.length > 0 ? { path, openItems: [...new Set(ids)] } : [];
  });
}

function collisions({ plans, renames }: PlanMerge): string[] {
  const steps = mapThree(
    plans,
    ({ progress }) => new Map(progress.rows.map(({ step, name }) => [step, name])),
  );
  const clashing = [...steps.ours].filter(([step, name]) =>
    /^\d/.test(step) && !steps.base.has(step) && (steps.theirs.get(step) ?? name) !== name
  );
  return [...renames.ours.keys(), ...clashing.map(([step]) => step)];
}
