/** The proof of one job's work. It is made in workspaces, so nothing in the agent's folder counts. */
import { parse } from "pathe";
import { someOf } from "../../base/words.ts";
import { changesBetween, treeOf } from "../../git/commits.ts";
import { expectOf, isBelow, type ProofVerdict } from "../../plan/item/ending.ts";
import type { Item } from "../../plan/item/item.ts";
import { checksWith } from "../../project/checks.ts";
import type { Change, Variant } from "../../proof/change.ts";
import { type CheckDefinitions, definitionsAt } from "../../proof/changed_checks.ts";
import { describeFailures, type Evidence, type StepFailure } from "../../proof/evidence.ts";
import { evidenceOf } from "../../proof/prover.ts";
import type { TrialRequest } from "../../proof/trials.ts";
import { judge, type Lab } from "../../proof/verdict.ts";
import { ended, failed, type Outcome } from "../state/machine.ts";
import type { CheckRun } from "./checker.ts";
import type { Task } from "./task.ts";

const DETAIL_CHARACTERS = 8000;
const WHERE_CHECKS_RUN =
  "The checks run in a fresh copy of what git records of your work. That has " +
  "no ignored file and no empty folder of yours, and only the packages that the manifests name.";

interface Subject {
  item: Item;
  tree: string;
  steps: string[];
  pipeline: CheckDefinitions;
  /** Absent if there is nothing to judge, since the job has its evidence or the item has no check. */
  change?: Change;
}

export class JobProof implements AsyncDisposable {
  readonly #end = new AbortController();
  readonly #sideRuns = new Map<Variant, Promise<CheckRun>>();
  /** The last run on each commit. */
  readonly #runs = new Map<string, CheckRun>();

  private constructor(private readonly task: Task, private readonly subject: Subject) {}

  static async of(task: Task, item: Item): Promise<JobProof> {
    const { job: { base, head, evidence }, run: { checker: { prover } } } = task;
    const [tree, { steps, pipeline }] = await Promise.all([
      treeOf(prover.codeRoot, head!),
      checksAt(task, item, head!),
    ]);
    const isKnown = evidence?.tree === tree && evidence.steps.join() === steps.join();
    const change = steps.length > 0 && !isKnown
      ? await prover.changeOf({ base: base!, commit: head!, steps }, pipeline)
      : undefined;
    return new JobProof(task, { item, tree, steps, pipeline, change });
  }

  /** Whether it may land unseen, as far as that shows before any run. */
  get isPromising(): boolean {
    const { steps, change, item } = this.subject;
    const isAltered = !!change?.alterations.length && lowestFor(this.task, item) !== "altered";
    return steps.length > 0 && !isAltered;
  }

  /** Starts the proof's other two runs, so that they are made beside the first. */
  startSideRuns(): void {
    const { change } = this.subject;
    if (!change || change.alterations.length > 0) return;
    const needed = [
      change.differs.oldTests && !change.bringsFirstTests && "oldTests" as const,
      change.differs.noCode && "noCode" as const,
    ].filter((variant) => variant !== false);
    // Whoever needs a run asks for it again, and then hears of its error.
    for (const variant of needed) this.#lab.run(variant).catch(() => {});
  }

  /** Runs the item's checks on a commit. `again` is the run alone, after one that has failed. */
  async check(
    commit: string,
    { again = false, signal }: { again?: boolean; signal?: AbortSignal } = {},
  ): Promise<boolean> {
    const { task, subject: { item } } = this;
    const { steps, pipeline } = await checksAt(task, item, commit);
    const request = { ...this.#request(signal), commit, steps, pipeline };
    const running = task.run.checker.run(request, again ? "alone" : undefined);
    this.startSideRuns();
    const [earlier, run] = [this.#runs.get(commit), await running];
    this.#runs.set(commit, run);
    const hasPassed = run.failures.length === 0;
    const flaky = again && hasPassed ? task.run.checker.explain(earlier!) : [];
    const checkResults = steps.map((step) => {
      const message = run.failures.find((failure) => failure.step === step)?.message;
      return { step, passed: !message, message };
    });
    if (flaky.length > 0) {
      const event = `flaky: ${someOf(flaky, 3)} failed, and then passed on the same files`;
      task.update({ flaky: [...new Set([...task.job.flaky ?? [], ...flaky])] }, event);
    }
    task.update({ checkResults });
    return hasPassed;
  }

  /** Takes in that the item has been edited, and may have other checks. */
  follow(item: Item): void {
    this.subject.item = item;
  }

  /** The last run on this commit. */
  runOn(commit: string): CheckRun {
    return this.#runs.get(commit)!;
  }

  /** The whole proof, apart from any other work. */
  async alone(): Promise<Outcome> {
    const head = this.task.job.head!;
    const hasPassed = !this.subject.change || await this.check(head) ||
      await this.check(head, { again: true });
    return hasPassed
      ? await this.conclude(head)
      : await setbackFrom(this.task, this.runOn(head).failures);
  }

  /** Gives the verdict on the work, which has passed as part of this commit. */
  async conclude(commit: string): Promise<Outcome & { type: "proven" }> {
    const { task, subject: { item, tree, steps, change } } = this;
    let evidence: Evidence = steps.length > 0 ? task.job.evidence! : { tree, steps, failures: [] };
    if (change) {
      const trial = this.runOn(commit);
      const place = commit === task.job.head ? "exact" : "queue";
      const mayOweToPlace = place === "queue" && await this.#testsNameOthers(commit, change);
      const judgement = await judge(change, { trial, place, mayOweToPlace }, this.#lab);
      evidence = { ...evidenceOf(trial, change, judgement), tree, steps };
    }
    const { citation, needsNoTest } = evidence;
    const lowest = lowestFor(task, item) ?? (needsNoTest ? "passed" : "proven");
    return { type: "proven", evidence, isEnough: !citation || !isBelow(citation.verdict, lowest) };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#end.abort();
    await Promise.allSettled(this.#sideRuns.values());
  }

  /** A new test that names a file of the work ahead may pass through that work alone. */
  async #testsNameOthers(candidate: string, { addedToTests }: Change): Promise<boolean> {
    const { job, run } = this.task;
    const words = new Set(addedToTests.split(/[^\w-]+/));
    const others = await changesBetween(run.folder.repository.top, job.head!, candidate);
    return others.some(({ path }) => words.has(parse(path).name));
  }

  get #lab(): Lab {
    const { task: { run: { checker } }, subject: { change, steps, pipeline } } = this;
    const request = { ...this.#request(), steps, pipeline };
    const start = async (variant: Variant, how?: "alone") =>
      await checker.run({ ...request, commit: await change!.commitOf(variant) }, how);
    const run = (variant: Variant) => {
      if (!this.#sideRuns.has(variant)) this.#sideRuns.set(variant, start(variant));
      return this.#sideRuns.get(variant)!;
    };
    const runAgain = async (variant: Variant) => {
      const earlier = await this.#sideRuns.get(variant);
      const again = start(variant, "alone");
      this.#sideRuns.set(variant, again);
      const { trouble, failures } = await again;
      if (earlier?.failures.length && (earlier.trouble ? !trouble : failures.length === 0)) {
        checker.explain(earlier);
      }
      return await again;
    };
    return { run, runAgain };
  }

  #request(signal?: AbortSignal): Omit<TrialRequest, "commit" | "steps" | "pipeline"> {
    const { task } = this;
    return {
      signal: AbortSignal.any([task.signal, this.#end.signal, ...signal ? [signal] : []]),
      env: { STEPWELL_ITEM: task.job.id },
      onOutput: (text) => task.log(text),
    };
  }
}

/** The item's checks and the required ones. Until a person approves, those it once had count too. */
export async function checksAt(
  { job, run }: Task,
  item: Item,
  commit: string,
): Promise<{ steps: string[]; pipeline: CheckDefinitions }> {
  const pipeline = await definitionsAt(run.folder.repository, commit);
  const own = [...job.isApproved ? [] : job.checks ?? [], ...checksWith(item, pipeline.required)];
  return { steps: [...new Set(own)], pipeline };
}

/** A failure goes back to the agent only if it is the agent's own. */
export async function setbackFrom(
  task: Task,
  failures: readonly StepFailure[],
  preamble = "",
): Promise<Outcome> {
  const details = failures.flatMap((
    { step, message, details },
  ) => [`${step} ${message}`, ...details])
    .join("\n");
  task.log(`${details}\n`);
  for (const entry of failures.flatMap(({ refused = [] }) => refused)) {
    task.noteRefusal({ setting: "network", entry });
  }
  const { job: { id }, trunk, signal } = task;
  const excuse = await task.run.health.excuseFor(failures, { id, trunk, signal });
  if (excuse) return ended("paused", excuse);
  const cause = preamble + describeFailures(failures.slice(0, 1));
  return failed("check", cause, `${details.slice(0, DETAIL_CHARACTERS)}\n\n${WHERE_CHECKS_RUN}`);
}

/** The lowest verdict with which the item lands unseen, if the item or the run names one. */
export function lowestFor({ job, run, planCopy }: Task, item: Item): ProofVerdict | undefined {
  if (job.isApproved) return "altered";
  if (job.isOnlyParts) return "passed";
  // Where the agent writes to the plan itself, nobody can tell who has made an edit.
  const own = planCopy ? expectOf(item) : job.expect;
  return own ?? run.settings.expect;
}
