import { join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { commitTree, treeOf, treeWith } from "../../git/commits.ts";
import { closingNothing } from "../../plan/item/closing_words.ts";
import type { Plan } from "../../plan/plan.ts";
import { LOCAL_FOLDER } from "../../store/local_folder.ts";
import { archivedIn, archiveInWorkingPlan, awaitMerge, requireFinishable } from "../plan/finish.ts";
import { absence, heldItem } from "../plan/held_item.ts";
import type { Job } from "../state/job.ts";
import { ended, type Outcome } from "../state/machine.ts";
import { failureOf, type Task } from "../task/task.ts";
import { type Trunk, trunkOf } from "../task/trunk.ts";
import { prove } from "../worktree/checks.ts";
import { catchUp, restore, tidy } from "../worktree/files.ts";
import { furnish } from "../worktree/furnish.ts";

const MAX_PAUSE_MS = 60_000;

type Try = Outcome | { obstacle: string };

/** Puts the work on the trunk as one commit, or leaves it on its branch for a pull request. */
export async function landStage(task: Task): Promise<Outcome> {
  const { run } = task;
  const trunk = trunkOf(run.folder, task.job);
  if (task.job.landsOn === "branch") return await propose(task);
  let result: Try | undefined;
  let retry = { at: 0, pauseMs: 1000 };
  const obstacle = await task.waitOut(async () => {
    if (result) {
      // Looking is cheap, and takes no lock that the person's git could run into.
      const seen = await trunk.obstacle({ from: task.job.base!, codeTree: task.job.proof!.tree }) ??
        await absence(task);
      if (seen) return seen;
      if (Date.now() < retry.at && "obstacle" in result) return result.obstacle;
    }
    result = await run.inLandingTurn(() => landOnTip(task, trunk));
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
  const { run, job } = task;
  const recover = () =>
    trunkOf(run.folder, job).recover(job.landing!, () => archiveInWorkingPlan(task));
  const hasLanded = await run.inLandingTurn(recover);
  if (!hasLanded) task.update({ landing: undefined });
  return hasLanded;
}

/** Starts again whenever someone else commits to the trunk meanwhile. */
async function landOnTip(task: Task, trunk: Trunk): Promise<Try> {
  while (true) {
    const result = await tryToLand(task, trunk);
    if (result !== "moved") return result;
  }
}

async function tryToLand(task: Task, trunk: Trunk): Promise<Try | "moved"> {
  const { caller, folder } = task.run;
  const { top } = folder.repository;
  task.signal.throwIfAborted();
  const from = await trunk.tip();
  const outcome = await proveOn(task, from);
  if (outcome.type !== "proven") return outcome;
  task.update({ proof: outcome.proof });

  await caller.store.refresh({ maxAgeMs: 0 });
  const { plan: working } = await heldItem(task);
  const at = caller.now();
  const refusal = refusalToFinish(task, working, at);
  if (refusal) return ended("parked", refusal);
  const codeTree = outcome.proof.tree;
  const archived = (tree: string) =>
    task.isPlanShared
      ? Promise.resolve(new Map<string, string>())
      : archivedIn(tree, task, { working, at });
  const [texts, trunkTree] = await Promise.all([archived(from), treeOf(top, from)]);
  const scratch = join(folder.path, `index-${task.run.id}`);
  const tree = texts.size > 0 ? await treeWith(codeTree, texts, { top, scratch }) : codeTree;
  const to = await commitTree(top, tree, {
    parents: [from],
    message: messageOf(task.job),
    isFinal: true,
  });

  task.signal.throwIfAborted();
  task.update({ landing: { from, to, codeTree, at: at.toISOString() } });
  const result = await trunk.advance({
    from,
    to,
    codeTree,
    planTexts: (staged) => staged === trunkTree ? Promise.resolve(texts) : archived(staged),
    after: () => archiveInWorkingPlan(task),
  });
  if (!result) return ended("landed");
  task.update({ landing: undefined });
  return result;
}

/** Puts the work on top of the commit, and runs the checks again if that changed the tree. */
async function proveOn(task: Task, onto: string): Promise<Outcome> {
  const { item } = await heldItem(task);
  const { folder } = task.run;
  const hasMoved = onto !== task.job.base;
  // What the last checks built is of another tree. Their records stay, and are tied to it.
  if (hasMoved) await tidy(task, [join(folder.repository.prefix, LOCAL_FOLDER)]);
  const conflict = await catchUp(task, onto);
  if (conflict) return conflict;
  let outcome = await prove(task, item);
  if (outcome.type === "failed" && hasMoved && task.run.settings.setup) {
    // The trunk may need packages that this worktree lacks.
    await restore(task);
    await furnish(task);
    outcome = await prove(task, item);
  }
  if (outcome.type !== "failed") return outcome;
  await restore(task);
  task.update({ refusedTree: await treeOf(task.root, task.job.head!) });
  if (!hasMoved) return outcome;
  const cause = `on top of the newest trunk, ${outcome.setback.cause}`;
  return { ...outcome, setback: { ...outcome.setback, cause } };
}

function refusalToFinish(task: Task, working: Plan, at: Date): string | undefined {
  const { proof, isApproved } = task.job;
  if (proof!.steps.length === 0 && !isApproved) return "it has no check";
  try {
    requireFinishable(task.job, working, at);
    return undefined;
  } catch (error) {
    if (error instanceof StepwellError && error.code === "NOT_FINISHED") return error.message;
    throw error;
  }
}

/** Leaves the work as one commit on its branch. */
async function propose(task: Task): Promise<Outcome> {
  const { worktree, run: { settings: { after } } } = task;
  const outcome = await proveOn(task, task.job.base!);
  if (outcome.type !== "proven") return outcome;
  task.update({ proof: outcome.proof });
  const facts = { parents: [task.job.base!], message: messageOf(task.job), isFinal: true };
  // After a crash it may have been pushed already.
  const head = task.job.proposed === task.job.head
    ? task.job.head!
    : await commitTree(worktree.top, outcome.proof.tree, facts);
  task.update({ head, proposed: head });
  await worktree.resetTo(head);
  const failure = after && failureOf(await task.execute({ command: after }));
  task.signal.throwIfAborted();
  await awaitMerge(task);
  if (failure) task.fault = `the after command ${failure}`;
  return ended("proposed", task.fault);
}

function messageOf({ id, title, proof, actor }: Job): string {
  const checks = proof!.steps.length > 0 ? `Checks: ${proof!.steps.join(", ")}\n` : "";
  return `${id}: ${closingNothing(title)}\n\nCloses ${id}\n\n${checks}Agent: ${actor}`;
}
