/** Keeps a task's worktree and its branch in step with what the job says of them. */
import { join } from "pathe";
import { host } from "../../host/mod.ts";
import { failed, type Outcome } from "../state/machine.ts";
import type { Task } from "../task/task.ts";

/** Installed packages, which any checkout of the work would have to install too. */
const PACKAGES = /(?:^|\/)(?:node_modules|\.?venv|vendor|target)$/;

/** Makes the worktree what a checkout of the job's commit would be, and gives whether it could. */
export async function restore(task: Task): Promise<boolean> {
  const { worktree, job: { head } } = task;
  worktree.clearLocks();
  if (await worktree.disorder(head!)) return false;
  await worktree.resetTo(head!);
  await tidy(task);
  return true;
}

/** Deletes the files and folders that a fresh worktree would not have, and gives their paths. */
export async function tidy(
  { job, worktree }: Task,
  spared: readonly string[] = [],
): Promise<string[]> {
  const { paths, folders } = await worktree.untracked();
  const packages = [...paths, ...folders].filter((path) => PACKAGES.test(path));
  const kept = [...job.furnishings ?? [], ...spared, ...packages];
  const doomed = [
    ...apartFrom(kept, apartFrom(job.furnishedFolders ?? [], folders)),
    ...apartFrom(kept, paths),
  ];
  for (const path of doomed) host.remove(join(worktree.top, path));
  return doomed;
}

/** The paths that are none of `kept`, and lie neither in one nor above one. */
export function apartFrom(kept: readonly string[], paths: readonly string[]): string[] {
  const exact = new Set(kept);
  return paths.filter((path) =>
    !exact.has(path) &&
    !kept.some((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`))
  );
}

/** Puts the work on top of a commit of the trunk. A conflict stays in the files for the agent. */
export async function catchUp(task: Task, onto: string): Promise<Outcome | undefined> {
  const { worktree, job: { base, head } } = task;
  if (onto === base) return undefined;
  const { commit, tree, conflicts } = head === base
    ? { commit: onto, tree: undefined, conflicts: [] }
    : await worktree.merge({ base: base!, head: head!, onto });
  // After a crash between these two, `restore` finds the branch behind and starts afresh.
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
