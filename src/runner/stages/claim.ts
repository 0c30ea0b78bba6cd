import { claim } from "../plan/writes.ts";
import { DONE, ended, type Outcome } from "../state/machine.ts";
import type { Task } from "../task/task.ts";

export async function claimStage(task: Task): Promise<Outcome> {
  const item = await claim(task);
  if (!item) return ended("withdrawn", "someone else has it");
  task.update({ title: item.title, checks: [...item.checks] }, `claimed: ${item.title}`);
  return DONE;
}
