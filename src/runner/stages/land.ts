import { treeOf } from "../../git/commits.ts";
import { Lander } from "../../landing/land.ts";
import { definitionsAt } from "../../proof/changed_checks.ts";
import { absence, heldItem } from "../plan/held_item.ts";
import { ended, type Outcome } from "../state/machine.ts";
import { failureOf, type Task } from "../task/task.ts";
import { prove, setbackFrom, stepsOf } from "../worktree/checks.ts";
import { catchUp } from "../worktree/files.ts";

const MAX_PAUSE_MS = 60_000;

type Try = Outcome | { obstacle: string };

/** Puts the work on the trunk as one commit, or leaves it on its branch for a pull request. */
export async function landStage(task: Task): Promise<Outcome> {
  const { run, trunk } = task;
  if (task.job.landsOn === "branch") return await propose(task);
  let result: Try | undefined;
  let retry = { at: 0, pauseMs: 1000 };
  const obstacle = await task.waitOut(async () => {
    if (result) {
      const { base, evidence } = task.job;
      // Looking is cheap, and takes no lock that the person's git could run into.
      const seen = await trunk.obstacle({ from: base!, codeTree: evidence!.tree! }) ??
        await absence(task);
      if (seen) return seen;
      if (Date.now() < retry.at && "obstacle" in result) return result.obstacle;
    }
    result = await run.inLandingTurn(() => landOnTip(task));
    // What only a try can find, such as a refused push, is tried less and less often.
    retry = { at: Date.now() + retry.pauseMs, pauseMs: Math.min(2 * retry.pauseMs, MAX_PAUSE_MS) };
    return "obstacle" in result ? result.obstacle : undefined;
  });
  if (!obstacle) return result as Outcome;
  task.signal.throwIfAborted();
  return ended("waiting", obstacle);
}

/** Settles a landing that was cut off, and gives whether the work is on the trunk. */
export async function recoverLanding(task: Task): Promise<boolean> {
  const hasLanded = await task.run.inLandingTurn(() => landerOf(task).recover(task.job.landing!));
  if (!hasLanded) task.update({ landing: undefined });
  return hasLanded;
}

/** Starts again whenever someone else commits to the trunk meanwhile. */
async function landOnTip(task: Task): Promise<Try> {
  while (true) {
    const result = await tryToLand(task);
    if (result !== "moved") return result;
  }
}

async function tryToLand(task: Task): Promise<Try | "moved"> {
  task.signal.throwIfAborted();
  const from = await task.trunk.tip();
  const outcome = await proveOn(task, from);
  if (outcome.type !== "proven") return outcome;
  const { evidence } = outcome;
  task.update({ evidence });

  await task.run.caller.store.refresh({ maxAgeMs: 0 });
  const { plan } = await heldItem(task);
  if (evidence.steps.length === 0 && !task.job.isApproved) {
    return ended("parked", "it has no check");
  }
  const lander = landerOf(task);
  const planned = await lander.plan(from, plan);
  if ("refusal" in planned) return ended("parked", planned.refusal);

  task.signal.throwIfAborted();
  task.update({ landing: planned.move });
  const result = await lander.land(planned);
  if (!result) return ended("landed");
  task.update({ landing: undefined });
  return result;
}

function landerOf({ job, trunk, run }: Task): Lander {
  const { id, title, actor, addedItems, isApproved, evidence } = job;
  const candidate = { id, title, actor, addedItems, isApproved, evidence: evidence! };
  return new Lander(candidate, trunk, run.caller);
}

/** Puts the work on top of the commit, and runs the checks again if that changed the tree. */
async function proveOn(task: Task, onto: string): Promise<Outcome> {
  const { item } = await heldItem(task);
  const { prover, folder } = task.run;
  const own = await prove(task, item);
  if (own.type !== "proven" || onto === task.job.base) return own;
  const conflict = await catchUp(task, onto);
  if (conflict) return conflict;
  const commit = task.job.head!;
  const [steps, tree, pipeline] = await Promise.all([
    stepsOf(task, item),
    treeOf(task.root, commit),
    definitionsAt(folder.repository, commit),
  ]);
  if (steps.length === 0) return { ...own, evidence: { ...own.evidence, tree } };
  const { failures, runs } = await prover.trials.of({
    commit,
    pipeline,
    steps,
    signal: task.signal,
  });
  if (failures.length === 0) {
    const citation = { verdict: "passed" as const, basis: "", ...own.evidence.citation, runs };
    return { ...own, evidence: { ...own.evidence, tree, steps, citation } };
  }
  task.update({ refusedTree: tree });
  const outcome = setbackFrom(task, failures) as Outcome & { type: "failed" };
  const cause = `on top of the newest trunk, ${outcome.setback.cause}`;
  return { ...outcome, setback: { ...outcome.setback, cause } };
}

/** Leaves the work as one commit on its branch. */
async function propose(task: Task): Promise<Outcome> {
  const { worktree, run: { settings: { after } } } = task;
  const outcome = await proveOn(task, task.job.base!);
  if (outcome.type !== "proven") return outcome;
  task.update({ evidence: outcome.evidence });
  const { base, branch, proposed } = task.job;
  const lander = landerOf(task);
  // After a crash it may have been pushed already.
  const head = proposed && proposed === task.job.head
    ? proposed
    : await lander.commit(base!, outcome.evidence.tree!);
  task.update({ head, proposed: head });
  await worktree.resetTo(head);
  const failure = after && failureOf(await task.execute({ command: after }));
  task.signal.throwIfAborted();
  await lander.awaitMerge(branch, { from: base!, to: head });
  if (failure) task.fault = `the after command ${failure}`;
  return ended("proposed", task.fault);
}
