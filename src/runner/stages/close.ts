import { host, nativePath } from "../../host/mod.ts";
import { glanceAtPlan } from "../../store/plan/load.ts";
import { handBack } from "../plan/writes.ts";
import type { Job } from "../state/job.ts";
import { DONE, type Outcome, STATUSES } from "../state/machine.ts";
import { refusalText } from "../state/refusals.ts";
import type { Task } from "../task/task.ts";
import { hasOtherCommits } from "../worktree/branch.ts";
import { changeSize } from "../state/change_size.ts";
import { keepWork } from "../worktree/keep_work.ts";
import { shareWork } from "../worktree/share_work.ts";
import { closeWorktree } from "../worktree/warm_folder.ts";
import { CLAIMED_BY_OTHER } from "./claim.ts";

/** Keeps the work on its branch, and gives back the worktree and the item. */
export async function closeStage(task: Task): Promise<Outcome> {
  const disorder = await keepWork(task);
  if (disorder) task.update({}, `the agent ${disorder}`);
  // Asked in the plan itself, the agent's question looks like a block from outside.
  const { question, ending: planned } = task.job;
  if (question && (planned !== "withdrawn" || !task.planCopy)) {
    task.update({ ending: "blocked", reason: `the agent asks: ${question}` });
  }
  await shareWork(task);
  await closeWorktree(task);
  const { ending, base, head } = task.job;
  // Once the branch is gone, git may drop the commits. A job must close even if it has already.
  const { top } = task.run.folder.repository;
  if (base) task.update({ size: await changeSize(top, base, head!).catch(() => undefined) });
  const isEmpty = head === base && (ending === "paused" || ending === "withdrawn");
  if (base && await hasOtherCommits(task)) {
    if (ending === "landed") task.update({}, `${task.job.branch} stays: it has later commits`);
  } else if (base && (ending === "landed" || isEmpty)) {
    await task.worktree.deleteBranch();
    if (isEmpty) task.update({ base: undefined, head: undefined, resumeAt: "agent" });
  }
  if (ending === "landed") task.job.setAside?.forEach((path) => host.remove(path));
  // An item stays open after landing while it waits for a merge, or a team for the push.
  const plan = await glanceAtPlan(task.run.caller.planRoot).catch(() => undefined);
  if (ending !== "landed" || plan?.items.get(task.job.id)?.open) {
    await handBack(task, STATUSES[ending!], noteOn(task.job));
  }
  return DONE;
}

function noteOn(
  job: Job,
): string | undefined {
  const { id, ending, reason, attempt, branch, base, head, keptRepositories = [] } = job;
  const { setback, refusals, question } = job;
  const where = [
    `Its work is on the branch \`${branch}\``,
    ...keptRepositories.map(({ path, place }) => `that in ${path} is in \`${nativePath(place)}\``),
  ].join(", and ");
  switch (ending) {
    case "blocked":
      if (question) return undefined;
      return `Blocked after ${attempt} attempt${attempt === 1 ? "" : "s"}: ${reason}. ` +
        `${
          head === base ? "It left no work" : where
        }, and \`stepwell work logs ${id}\` shows the log.`;
    case "parked":
      return `Parked for a person: ${reason}. ${where}; \`stepwell work approve ${id}\` lands it.`;
    case "proposed":
      return `Proven, and left for a pull request. ${where}.`;
    case "waiting":
      return `Proven, but it waits to land: ${reason}. ${where}; the next \`stepwell work\` lands it.`;
    case "withdrawn":
      if (reason === CLAIMED_BY_OTHER) return undefined;
      return base && `The agent was stopped, since ${reason}. ${where}.`;
    default:
      if (refusals && reason === refusalText(refusals)) return `Paused, since ${reason}.`;
      // A person who rejects work leaves a note under their own name.
      return setback && setback.kind !== "review" && reason === setback.cause
        ? `Sent back: ${reason}`
        : undefined;
  }
}
