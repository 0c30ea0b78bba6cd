/** A tick speaks of some work, and goes when that work is thrown away. */
import { editCriteria } from "../../plan/edit/criteria.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Job } from "../state/job.ts";
import type { Run } from "../task/task.ts";
import { edit } from "./writes.ts";

/** The job's record of the unticked criteria, as an attempt at the item starts. */
export function untickedAtStart({ unticked }: Job, { criteria }: Item): Job["unticked"] {
  const now = criteria.filter(({ done }) => !done).map(({ text }) => text);
  return { attempt: now, job: [...new Set([...unticked?.job ?? [], ...now])] };
}

export async function takeBackTicks(
  task: { run: Pick<Run, "caller">; job: Job },
  since: "attempt" | "job",
): Promise<void> {
  const { id, unticked } = task.job;
  if (!unticked?.[since].length) return;
  await edit(task, { summary: `untick ${id}` }, (revision) => {
    const item = revision.plan.items.get(id);
    if (!item?.open) return;
    const untick = item.criteria.filter(({ done, text }) => done && unticked[since].includes(text))
      .map(({ number }) => String(number));
    editCriteria(revision, item, { untick });
  });
}
