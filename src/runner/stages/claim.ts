import { expectOf } from "../../plan/item/ending.ts";
import { claim } from "../plan/writes.ts";
import { DONE, ended, type Outcome } from "../state/machine.ts";
import type { Task } from "../task/task.ts";

export async function claimStage(task: Task): Promise<Outcome> {
  const item = await claim(task);
  if (!item) return ended("withdrawn", "someone else has it");
  const asked = { checks: [...item.checks], expect: expectOf(item) };
  task.update({ title: item.title, ...asked }, `claimed: ${item.title}`);
  return DONE;
}
