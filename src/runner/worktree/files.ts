/** Keeps a task's worktree and its branch in step with what the job says of them. */
import { cpSync } from "node:fs";
import { commonCommit, isAncestor } from "../../git/bare_commits.ts";
import { moveBranch } from "../../git/branches.ts";
import { commitTree, treeOf } from "../../git/commits.ts";
import { resolveCommit } from "../../git/run.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { LOCAL_FOLDER } from "../../store/local_folder.ts";
import { planPaths } from "../../store/plan/load.ts";
import type { Folders } from "../../store/plan/location.ts";
import { collectPlan } from "../plan/agent_copy.ts";
import type { Job } from "../state/job.ts";
import { failed, type Outcome } from "../state/machine.ts";
import { failureOf, type Task } from "../task/task.ts";
import { trunkOf } from "../task/trunk.ts";

/** Installed packages, which any checkout of the work would have to install too. */
const PACKAGES = /(?:^|\/)(?:node_modules|\.?venv|vendor|target)$/;

/** Copies the project's local files in, and runs `setup`. Gives why that failed, if it did. */
export async function furnish(task: Task): Promise<string | undefined> {
  const { worktree, run: { settings: { copy, setup }, caller } } = task;
  if (copy.length === 0 && !setup) return undefined;
  for (const path of copy) {
    const [from, to] = [join(caller.codeRoot, path), join(task.root, path)];
    if (host.stat(from)) cpSync(from, to, { recursive: true, force: false, dereference: true });
  }
  const failure = setup && failureOf(await task.execute({ command: setup }));
  task.signal.throwIfAborted();
  // What it did to tracked files, such as a lock file, is not the agent's work.
  await worktree.resetTo(task.job.head!);
  task.update({ furnishings: await worktree.untracked() });
  return failure && `the setup command ${failure}`;
}

/**
 * Commits what the agent left. If its files cannot be trusted, the branch goes back to the last
 * sound commit, the worktree is removed, and this gives what the agent did wrong.
 */
export async function keepWork(task: Task): Promise<string | undefined> {
  const { worktree, run } = task;
  const { top } = run.folder.repository;
  if (!task.job.isDirty) return undefined;
  worktree.clearLocks();
  await collectPlan(task);
  const disorder = worktree.gitFolder
    ? await worktree.disorder(task.job.base!)
    : "broke its worktree";
  const commit = worktree.gitFolder && await commitFiles(task, { isSound: !disorder });
  if (disorder) {
    await worktree.remove();
    await moveBranch(top, task.job.branch, task.job.head!);
    task.update({ isDirty: false });
    return disorder + (commit ? `; its files are set aside in commit ${commit.slice(0, 12)}` : "");
  }
  await worktree.resetTo(commit!);
  task.update({ head: commit, isDirty: false });
  return undefined;
}

/** Makes the worktree what a checkout of the job's commit would be, and gives whether it could. */
export async function restore(task: Task): Promise<boolean> {
  const { worktree, job: { head } } = task;
  worktree.clearLocks();
  if (await worktree.disorder(head!)) return false;
  await worktree.resetTo(head!);
  await tidy(task);
  return true;
}

/** Deletes the untracked files that a fresh worktree would not have, and gives their paths. */
export async function tidy(task: Task): Promise<string[]> {
  const kept = task.job.furnishings ?? [];
  const exact = new Set(kept);
  return await task.worktree.clean((path) =>
    exact.has(path) || PACKAGES.test(path) ||
    kept.some((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`))
  );
}

/** Puts the work on top of a commit of the trunk. A conflict stays in the files for the agent. */
export async function catchUp(task: Task, onto: string): Promise<Outcome | undefined> {
  const { worktree, job: { base, head } } = task;
  if (onto === base) return undefined;
  const { commit, tree, conflicts } = head === base
    ? { commit: onto, tree: undefined, conflicts: [] }
    : await worktree.merge({ base: base!, head: head!, onto });
  // The job comes first: `prepare` takes a branch that lacks the base for one that is behind.
  task.update({
    base: onto,
    head: commit,
    ...conflicts.length > 0 && { conflicts, refusedTree: tree },
  });
  await worktree.resetTo(commit);
  return conflicts.length > 0 ? conflictIn(conflicts) : undefined;
}

export function conflictIn(paths: readonly string[]): Outcome {
  return failed(
    "conflict",
    `it conflicts with the trunk in ${paths.slice(0, 5).join(", ")}${
      paths.length > 5 ? " and more" : ""
    }`,
    "The trunk's changes are now in your files. Edit these so that both changes hold, and take " +
      `out the conflict markers:\n${paths.slice(0, 100).join("\n")}`,
  );
}

/** The agent, or a person, may have merged a newer trunk into the branch. */
export async function followBase(task: Task, commit: string): Promise<void> {
  const { run, job } = task;
  const { top } = run.folder.repository;
  const base = await commonCommit(top, commit, await trunkOf(run.folder, job).tip());
  if (base && base !== job.base && await isAncestor(top, job.base!, base)) task.update({ base });
}

/** The paths in a job's worktree that never land, from its top. */
export function notWork(
  job: Job,
  { planRoot, shared, prefix }: Folders & { prefix: string },
): string[] {
  const plan = shared ? [] : [join(job.folder, prefix), planRoot].flatMap(planPaths);
  return [...plan, LOCAL_FOLDER].map((path) => join(prefix, path)).concat(job.furnishings ?? []);
}

async function commitFiles(task: Task, { isSound }: { isSound: boolean }): Promise<string> {
  const { top } = task.worktree;
  const { prefix } = task.run.folder.repository;
  const parent = await resolveCommit(top, "HEAD") ?? task.job.head!;
  if (isSound && parent !== task.job.head) await followBase(task, parent);
  const { id, attempt, base } = task.job;
  const tree = await task.worktree.writeTree(
    base!,
    notWork(task.job, { ...task.run.caller, prefix }),
  );
  if (tree === await treeOf(top, parent)) return parent;
  return await commitTree(top, tree, { parents: [parent], message: `Attempt ${attempt} at ${id}` });
}
