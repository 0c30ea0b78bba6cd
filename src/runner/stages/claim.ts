import { expectOf } from "../../plan/item/ending.ts";
import { claim } from "../plan/writes.ts";
import { DONE, ended, type Outcome } from "../state/machine.ts";
import type { Task } from "../task/task.ts";

export const CLAIMED_BY_OTHER = "someone else has it";

export async function claimStage(task: Task): Promise<Outcome> {
  await task.lease?.secure();
  task.signal.throwIfAborted();
  const item = await claim(task);
  if (!item) return ended("withdrawn", CLAIMED_BY_OTHER);
  const asked = { checks: [...item.checks], expect: expectOf(item) };
  task.update({ title: item.title, ...asked }, `claimed: ${item.title}`);
  return DONE;
}
