import { DONE, ended, type Outcome } from "../state/machine.ts";
import type { Task } from "../task/task.ts";
import { followBranch } from "../worktree/branch.ts";
import { catchUp } from "../worktree/files.ts";
import { restoreRepositories } from "../worktree/inner_repositories.ts";
import { openWorktree } from "../worktree/warm_folder.ts";

/** Makes a worktree on the present trunk, with the work that earlier runs have kept. */
export async function prepareStage(task: Task): Promise<Outcome> {
  const tip = await task.trunk.tip();
  task.worktree.clearLocks();
  if (task.job.base) await followBranch(task);
  if (task.job.head === task.job.base) task.update({ base: tip, head: tip });
  task.update({ isDirty: false });
  let failure = await openWorktree(task);

  const { resumeAt, conflicts, base } = task.job;
  if (resumeAt === "agent" && !conflicts && base !== tip) {
    // A conflict is news for the brief, and costs no attempt.
    const conflict = await catchUp(task, tip);
    if (conflict?.type === "failed") task.update({ setback: conflict.setback });
    failure = await openWorktree(task);
  }
  if (resumeAt === "agent") restoreRepositories(task);

  if (!failure) return DONE;
  // On the bare trunk it would fail for every item. Otherwise the agent may mend it.
  if (task.job.head === task.job.base) {
    task.run.halt(failure, "fault");
    return ended("paused", failure);
  }
  task.update({}, failure);
  return DONE;
}
