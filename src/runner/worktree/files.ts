/** Keeps a task's worktree and its branch in step with what the job says of them. */
import { StepwellError } from "../../base/error.ts";
import { setUp } from "../../workspace/set_up.ts";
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

/** Gives the agent what a workspace has. None of that lands. Gives why it failed, if it did. */
export async function setUpWorktree(task: Task): Promise<string | undefined> {
  const { worktree, run: { settings, caller: { codeRoot } }, signal } = task;
  const options = {
    codeRoot,
    settings,
    signal,
    env: task.env,
    onOutput: (text: string) => task.log(text),
  };
  let failure: string | undefined;
  try {
    const { notes } = await setUp(worktree.top, options);
    for (const note of notes) task.update({}, note);
  } catch (error) {
    if (!(error instanceof StepwellError) || error.code !== "SETUP_FAILED") throw error;
    failure = error.message.replace(/\s+/g, " ").slice(0, 400);
  }
  // What it did to tracked files, such as a lock file, is not the agent's work.
  await worktree.resetTo(task.job.head!);
  task.update({ localPaths: await worktree.untracked() });
  return failure;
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
