/** While the user is on another branch or in a merge, the main folder may not show the plan. */
import { StepwellError } from "../../base/error.ts";
import { gitFolderOf, unfinishedIn } from "../../git/repository.ts";
import { currentBranch } from "../../git/run.ts";
import { ownCopy } from "../../host/memory.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import type { Item } from "../../plan/item/item.ts";
import { type Plan, PlanFile } from "../../plan/plan.ts";
import { partsOfItem } from "../../plan/query/family.ts";
import { conflictMarkers } from "../../plan/validate/damage.ts";
import { glanceAtPlan, loadPlan } from "../../store/plan/load.ts";
import type { Task } from "../task/task.ts";
import { withdrawal } from "./writes.ts";

/** Why the job's claim is out of sight though nobody has ended it, if that is so. */
export async function absence({ run, job }: Task): Promise<string | undefined> {
  const { travelsWithCode } = run.caller.store;
  if (!travelsWithCode || !job.checks || job.landing || job.stage === "claim") return undefined;
  const plan = await glanceAtPlan(run.caller.planRoot).catch(() => undefined);
  if (plan && conflictMarkers(plan).length > 0) return "the plan has conflict markers";
  if (plan && !withdrawal(job, plan)) return undefined;
  const { top } = run.folder.repository;
  const unfinished = unfinishedIn(gitFolderOf(top)!);
  if (unfinished) return `a ${unfinished} is under way in the main folder`;
  return await currentBranch(top) === job.trunk
    ? undefined
    : `the main folder is not on ${job.trunk}`;
}

/** If the plan stays away, this throws, and the job is left as it is for the next runner. */
export async function awaitPlan(task: Task): Promise<void> {
  const cause = await task.waitOut(() => absence(task));
  if (!cause) return;
  throw new StepwellError(
    "PLAN_AWAY",
    `${cause}; once that has changed, \`stepwell work\` carries on`,
    {
      hint: "Its work is kept.",
    },
  );
}

/** The plan and the job's item. If that is no longer the job's, this stops the task. */
export async function heldPlan(task: Task): Promise<{ plan: Plan; item: Item }> {
  await awaitPlan(task);
  const plan = await loadPlan(task.run.caller.planRoot);
  const reason = withdrawal(task.job, plan);
  if (reason) task.stop("withdrawn", reason);
  task.signal.throwIfAborted();
  return { plan, item: plan.items.get(task.job.id)! };
}

/** The item as a copy, so that no job keeps a version of the whole plan while its checks run. */
export async function heldItem(task: Task): Promise<{ item: Item; hasParts: boolean }> {
  const { plan, item } = await heldPlan(task);
  const text = ownCopy(`## ${item.section?.label ?? ""}\n${item.written}`);
  return {
    item: new PlanFile(BACKLOG, text).backlog.items[0]!,
    hasParts: partsOfItem(item.id, plan).length > 0,
  };
}
