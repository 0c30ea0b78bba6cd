/** Proves a job's work in workspaces. Nothing in the agent's own folder counts. */
import { treeOf } from "../../git/commits.ts";
import { expectOf, isBelow, type ProofVerdict } from "../../plan/item/ending.ts";
import type { Item } from "../../plan/item/item.ts";
import { checksWith } from "../../project/checks.ts";
import { definitionsAt } from "../../proof/changed_checks.ts";
import { describeFailures, type Evidence, type StepFailure } from "../../proof/evidence.ts";
import { failed, type Outcome } from "../state/machine.ts";
import type { Task } from "../task/task.ts";

const DETAIL_CHARACTERS = 8000;

/** The item's checks and the required ones. Until a person approves, those it once had count too. */
export async function stepsOf({ job, run }: Task, item: Item): Promise<string[]> {
  const { required } = await definitionsAt(run.folder.repository, job.head!);
  return [...new Set([...job.isApproved ? [] : job.checks ?? [], ...checksWith(item, required)])];
}

/** Proves the job's commit, unless the job has the evidence for this very tree. */
export async function prove(task: Task, item: Item): Promise<Outcome> {
  const { job, run, signal } = task;
  const [steps, tree] = await Promise.all([
    stepsOf(task, item),
    treeOf(run.caller.codeRoot, job.head!),
  ]);
  const isKnown = job.evidence?.tree === tree && job.evidence.steps.join() === steps.join();
  const work = { base: job.base!, commit: job.head!, steps };
  const options = {
    signal,
    env: { STEPWELL_ITEM: job.id },
    onOutput: (text: string) => task.log(text),
  };
  const evidence = isKnown ? job.evidence! : await run.prover.proveCommit(work, options);
  task.update({ checkResults: resultsOf(steps, evidence.failures) });
  if (evidence.failures.length > 0) return setbackFrom(task, evidence.failures);
  return { type: "proven", evidence, isEnough: isEnough(evidence, lowestFor(task, item)) };
}

export function resultsOf(
  steps: readonly string[],
  failures: readonly StepFailure[],
): { step: string; passed: boolean; message?: string }[] {
  return steps.map((step) => {
    const message = failures.find((failure) => failure.step === step)?.message;
    return { step, passed: !message, message };
  });
}

export function setbackFrom(task: Task, failures: readonly StepFailure[]): Outcome {
  const details = failures.flatMap((
    { step, message, details },
  ) => [`${step} ${message}`, ...details])
    .join("\n");
  task.log(`${details}\n`);
  return failed(
    "check",
    describeFailures(failures.slice(0, 1)),
    details.slice(0, DETAIL_CHARACTERS),
  );
}

/** The lowest verdict with which the item lands unseen. */
export function lowestFor({ job, run }: Task, item: Item): ProofVerdict | undefined {
  if (job.isApproved) return "altered";
  // In a shared plan nobody can tell who has made an edit.
  const own = run.caller.store.travelsWithCode ? expectOf(item) : job.expect;
  return own ?? run.settings.expect;
}

function isEnough({ citation, needsNoTest }: Evidence, lowest: ProofVerdict | undefined): boolean {
  return !citation || !isBelow(citation.verdict, lowest ?? (needsNoTest ? "passed" : "proven"));
}
