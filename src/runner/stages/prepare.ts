import { isAncestor } from "../../git/history.ts";
import { branchTip } from "../../git/branches.ts";
import { DONE, ended, type Outcome } from "../state/machine.ts";
import type { Task } from "../task/task.ts";
import { catchUp, setUpWorktree } from "../worktree/files.ts";
import { newerBase } from "../worktree/keep_work.ts";

/** Makes a worktree on the present trunk, with the work that earlier runs have kept. */
export async function prepareStage(task: Task): Promise<Outcome> {
  const { run, worktree } = task;
  const tip = await task.trunk.tip();
  worktree.clearLocks();
  if (task.job.base) await followBranch(task);
  else task.update({ base: tip, head: tip });
  task.update({ isDirty: false, localPaths: undefined });
  await worktree.create(task.job.head!);

  // A conflict is news for the brief, and costs no attempt.
  const conflict = task.job.resumeAt === "agent" && !task.job.conflicts && await catchUp(task, tip);
  if (conflict && conflict.type === "failed") task.update({ setback: conflict.setback });

  const failure = await setUpWorktree(task);
  if (!failure) return DONE;
  // On the bare trunk it would fail for every item. Otherwise the agent may mend it.
  if (task.job.head === task.job.base) {
    run.halt(failure, "fault");
    return ended("paused", failure);
  }
  task.update({}, failure);
  return DONE;
}

/** A person may have added commits to the kept branch. */
async function followBranch(task: Task): Promise<void> {
  const { top } = task.run.folder.repository;
  const { branch, base, head } = task.job;
  const tip = await branchTip(top, branch);
  if (!tip || tip === head || !await isAncestor(top, base!, tip)) return;
  task.update({ base: await newerBase(task, tip) ?? base, head: tip });
}
