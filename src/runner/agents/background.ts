/** What lies around an item and its work, which the agent and the reviewer are both told. */
import { diffStat, type FileStat } from "../../git/diff_stat.ts";
import { findCommits } from "../../git/history.ts";
import type { PipelineStep } from "../../pipeline/definition/definition.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Plan } from "../../plan/plan.ts";
import { type Relations, relationsOf } from "../../project/briefing.ts";
import { checksWith } from "../../project/checks.ts";
import { withCommits } from "../../project/landed_work.ts";
import { definitionsAt } from "../../proof/changed_checks.ts";
import type { Job } from "../state/job.ts";
import type { Task } from "../task/task.ts";

export interface Background extends Relations {
  job: Job;
  item: Item;
  plan: Plan;
  checks: readonly PipelineStep[];
  /** What the job's attempts have changed so far. */
  changed: readonly FileStat[];
  /** Those of the repository's latest commits, which show its style. */
  subjects: readonly string[];
}

const SUBJECTS = 5;

export async function backgroundOf(
  { job, run: { folder: { repository }, caller: { codeRoot } } }: Task,
  { item, plan }: { item: Item; plan: Plan },
): Promise<Background> {
  const [base, head] = [job.base!, job.head!];
  const relations = relationsOf(item, { plan, room: "full" });
  const [pipeline, doneNotes, changed, commits] = await Promise.all([
    definitionsAt(repository, base),
    withCommits(relations.doneNotes, { codeRoot, tip: base, mostFiles: 30 }),
    base === head ? [] : diffStat(repository.top, base, head),
    findCommits(repository.top, { revisions: [base], only: "nonMerges", count: 10 * SUBJECTS }),
  ]);
  const names = checksWith(item, pipeline.required);
  const checks = pipeline.steps.filter(({ name }) => names.includes(name));
  // The style to follow is that of people, and not that of earlier agents.
  const subjects = commits.filter(({ message }) => !/^Agent: /m.test(message)).slice(0, SUBJECTS)
    .map(({ message }) => message.split("\n")[0]!);
  return { ...relations, doneNotes, job, item, plan, checks, changed, subjects };
}
