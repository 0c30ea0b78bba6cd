/** A job's branch, to which a person may add commits of their own. */
import { StepwellError } from "../../base/error.ts";
import { branchTip, moveBranch } from "../../git/branches.ts";
import { commonCommit, isAncestor } from "../../git/history.ts";
import type { Task } from "../task/task.ts";
import { newerBase } from "./keep_work.ts";

/** Takes the branch as it is now for the job's work, even if it was amended or rebased. */
export async function followBranch(task: Task): Promise<void> {
  const { top } = task.run.folder.repository;
  const { branch, base, head } = task.job;
  const tip = await mendedTip(task);
  if (!tip || tip === head) return;
  if (await isAncestor(top, base!, tip)) {
    return task.update({ base: await newerBase(task, tip) ?? base, head: tip });
  }
  // A runner was killed before it could move the branch forward.
  if (await isAncestor(top, tip, head!)) return;
  const fork = await commonCommit(top, tip, await task.trunk.tip());
  if (fork) return task.update({ base: fork, head: tip });
  throw new StepwellError("UNRELATED_BRANCH", `${branch} shares no history with the trunk`, {
    hint: "Rebase it onto the trunk, and run the command again.",
  });
}

/** Whether the branch has commits that the job's work lacks. */
export async function hasOtherCommits(task: Task): Promise<boolean> {
  const { run, job: { head } } = task;
  const tip = await mendedTip(task);
  return !!tip && tip !== head && !await isAncestor(run.folder.repository.top, tip, head!);
}

/** While the hooks run, the branch is at the base. A kill may have left it there. */
async function mendedTip({ run, job: { branch, base, head } }: Task): Promise<string | undefined> {
  const { top } = run.folder.repository;
  const tip = await branchTip(top, branch);
  if (tip !== base || tip === head) return tip;
  await moveBranch(top, branch, head!);
  return head;
}
