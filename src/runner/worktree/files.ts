/** Keeps a task's worktree and its branch in step with what the job says of them. */
import { failed, type Outcome } from "../state/machine.ts";
import type { Task } from "../task/task.ts";

/** Makes the worktree what a checkout of the job's commit would be, and gives whether it could. */
export async function restore(task: Task): Promise<boolean> {
  const { worktree, job: { head } } = task;
  worktree.clearLocks();
  if (await worktree.disorder(head!)) return false;
  await worktree.resetTo(head!);
  await worktree.removeUntracked(task.job.localPaths ?? []);
  return true;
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
