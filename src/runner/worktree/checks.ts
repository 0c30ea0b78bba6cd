/** The checks of an item, as the trunk defines them. */
import { textAt, treeOf } from "../../git/commits.ts";
import { parsePipeline, type Pipeline } from "../../pipeline/definition/definition.ts";
import { PIPELINE_FILE } from "../../pipeline/layout.ts";
import { proveFolder } from "../../proof/prove.ts";
import { adoptRun } from "../../pipeline/records/adopt_run.ts";
import type { Item } from "../../plan/item/item.ts";
import { checksOf } from "../../project/checks.ts";
import { failed, type Outcome } from "../state/machine.ts";
import type { Task } from "../task/task.ts";
import { refurnish } from "./furnish.ts";

const DETAIL_CHARACTERS = 8000;

export async function pipelineAt(codeRoot: string, commit: string): Promise<Pipeline | undefined> {
  const text = await textAt(codeRoot, commit, PIPELINE_FILE);
  return text === undefined ? undefined : parsePipeline(text);
}

/** Runs the item's checks on the worktree, unless the job has their proof for this very tree. */
export async function prove(task: Task, item: Item): Promise<Outcome> {
  const { job, root, signal } = task;
  const own = await checksOf(item, { codeRoot: root });
  const steps = [...new Set([...job.isApproved ? [] : job.checks ?? [], ...own])];
  const tree = await treeOf(root, job.head!);
  if (job.evidence?.tree === tree && job.evidence.steps.join() === steps.join()) {
    return { type: "proven", evidence: job.evidence };
  }
  if (steps.length === 0) return { type: "proven", evidence: { tree, steps, failures: [] } };

  const undone = await refurnish(task);
  const { citation, failures } = await proveFolder(root, steps, () => ({ signal }));
  signal.throwIfAborted();
  const checkResults = steps.map((step) => {
    const message = failures.find((failure) => failure.step === step)?.message;
    return { step, passed: !message, message };
  });
  task.update({ checkResults });
  const [first] = failures;
  if (!first) {
    // The commit that they ran on goes with the branch.
    const runs = citation!.runs.map(({ steps, id }) => ({ steps, id }));
    for (const { id } of runs) await adoptRun(id!, { from: root, to: task.run.caller.codeRoot });
    return { type: "proven", evidence: { tree, steps, citation: { runs }, failures } };
  }
  const details = failures.flatMap((
    { step, message, details },
  ) => [`${step} ${message}`, ...details]).concat(remarkOn(undone)).join("\n");
  task.log(`${details}\n`);
  return failed(
    "check",
    `the check "${first.step}" ${first.message}`,
    details.slice(-DETAIL_CHARACTERS),
  );
}

function remarkOn(undone: readonly string[]): string[] {
  if (undone.length === 0) return [];
  const paths = undone.slice(0, 10).join(", ");
  return [
    `\nWhat was copied or set up never lands, so changes to these were undone first: ${paths}`,
  ];
}
