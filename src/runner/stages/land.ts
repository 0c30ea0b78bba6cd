import { treeOf } from "../../git/commits.ts";
import { Lander } from "../../landing/land.ts";
import type { Turn } from "../../landing/live_queue.ts";
import { MAX_LOSSES } from "../../landing/queue.ts";
import { verdictText } from "../../plan/item/ending.ts";
import { ONLY_CHECKED } from "../../proof/evidence.ts";
import { absence, heldItem, heldPlan } from "../plan/held_item.ts";
import { ended, mayLand, type Outcome } from "../state/machine.ts";
import { checksAt, JobProof, setbackFrom } from "../task/proof.ts";
import { failureOf, type Task } from "../task/task.ts";
import { catchUp } from "../worktree/files.ts";
import { setRepositoriesAside } from "../worktree/inner_repositories.ts";
import { runPrePush } from "../worktree/project_hooks.ts";

/** For approved work that had no check when it was judged, and has been given one since. */
const ONLY_RUN = { verdict: "passed", basis: ONLY_CHECKED } as const;
const MAX_PAUSE_MS = 60_000;
const BUSY_TRUNK = `others moved the trunk ${MAX_LOSSES} times while its checks ran`;

/** Something in the main folder, or the remote, is in the way of this move. */
interface Obstacle {
  obstacle: string;
  move: { from: string; codeTree: string };
}

/** Takes the work through the queue to the trunk, or leaves it on its branch for a pull request. */
export async function landStage(task: Task): Promise<Outcome> {
  if (task.job.landsOn === "branch") return await propose(task);
  const refusal = await runPrePush(task, { ref: `refs/heads/${task.job.trunk}` });
  if (refusal) return refusal;
  let result: Outcome | Obstacle | undefined;
  let retry = { at: 0, pauseMs: 1000 };
  // It waits outside the queue, so that it holds up no other.
  const obstacle = await task.waitOut(async () => {
    if (result && "obstacle" in result) {
      // Looking is cheap, and takes no lock that the person's git could run into.
      const seen = await task.trunk.obstacle(result.move) ?? await absence(task);
      if (seen || Date.now() < retry.at) return seen ?? result.obstacle;
    }
    result = await goThroughQueue(task);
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
  const hasLanded = await task.queue.inTurn(() => landerOf(task).recover(task.job.landing!));
  if (!hasLanded) task.update({ landing: undefined });
  return hasLanded;
}

async function goThroughQueue(task: Task): Promise<Outcome | Obstacle> {
  for (let round = 0; round < MAX_LOSSES; round++) {
    await using proof = await JobProof.of(task, (await heldItem(task)).item);
    const end = await takeTurns(task, proof);
    if (!("leavesFor" in end)) return end;

    // The agent mends its work on top of what has landed.
    const { base } = task.job;
    const tip = await task.trunk.tip();
    const conflict = await catchUp(task, tip);
    if (conflict) return conflict;
    // Git's merge in a folder may settle what its merge without one could not.
    if (end.leavesFor.type === "conflict") continue;
    const preamble = await task.queue.hasSameCode(base!, tip) ? "" : "on top of the newest trunk, ";
    const outcome = await setbackFrom(task, proof.runOn(end.leavesFor.commit).failures, preamble);
    if (outcome.type === "failed") {
      task.update({ refusedTree: await treeOf(task.root, task.job.head!) });
    }
    return outcome;
  }
  return ended("waiting", BUSY_TRUNK);
}

async function takeTurns(
  task: Task,
  proof: JobProof,
): Promise<Outcome | Obstacle | { leavesFor: Turn & { type: "conflict" | "fail" } }> {
  const { queue, job: { id, base, head } } = task;
  const work = { id, base: base!, head: head! };
  await queue.join(work);
  try {
    while (true) {
      const turn = await queue.next(work, task.signal);
      switch (turn.type) {
        case "check":
        case "recheck": {
          const { commit } = turn;
          const again = turn.type === "recheck";
          const hasPassed = await queue.whileNeeded(
            { id, turn },
            (signal) => proof.check(commit, { again, signal }),
          );
          if (hasPassed !== undefined) queue.tell({ type: "checked", id, commit, hasPassed });
          break;
        }
        case "judge": {
          const outcome = await proof.conclude(turn.commit);
          if (!mayLand(task.job, outcome, task.run.settings)) return outcome;
          const { evidence, isEnough } = outcome;
          const isNews = evidence !== task.job.evidence && evidence.citation;
          const event = isNews ? verdictText({ proof: evidence.citation }) : undefined;
          task.update({ evidence, isDoubtful: !isEnough || undefined }, event);
          queue.tell({ type: "judged", id });
          break;
        }
        case "land": {
          const end = await land(task, proof, turn);
          if (end) return end;
          break;
        }
        case "starve":
          return ended("waiting", BUSY_TRUNK);
        default:
          // Someone may have mended the trunk meanwhile.
          await queue.inTurn(() => queue.look());
          if (!queue.holds(id, turn)) break;
          queue.tell({ type: "rejected", id });
          return { leavesFor: turn };
      }
    }
  } finally {
    queue.tell({ type: "left", id });
  }
}

/** Gives nothing if the candidate must be built or checked again first. */
async function land(
  task: Task,
  proof: JobProof,
  turn: Turn & { commit: string },
): Promise<Outcome | Obstacle | undefined> {
  const { queue, run, job: { id } } = task;
  await run.caller.store.refresh({ maxAgeMs: 0 });
  const { plan, item } = await heldPlan(task);
  const { runs } = proof.runOn(turn.commit);
  const checked = runs.flatMap(({ steps }) => steps);
  const { steps } = await checksAt(task, item, turn.commit);
  if (steps.some((step) => !checked.includes(step))) {
    proof.follow(item);
    return void queue.tell({ type: "outdated", id });
  }
  const evidence = task.job.evidence!;
  // The archive cites the run of the very tree that lands.
  const citation = checked.length > 0 ? { ...ONLY_RUN, ...evidence.citation, runs } : undefined;
  task.update({ evidence: { ...evidence, steps: checked, citation } });

  return await queue.inTurn(async () => {
    const from = await queue.look();
    if (!queue.holds(id, turn)) return undefined;
    const lander = landerOf(task);
    const planned = await lander.plan(
      { from, codeTree: await queue.treeFor(turn.commit, from) },
      plan,
    );
    if ("refusal" in planned) return ended("parked", planned.refusal);
    task.signal.throwIfAborted();
    task.update({ landing: planned.move });
    const result = await lander.land(planned);
    if (!result) {
      queue.tell({ type: "landed", id });
      run.health.noteLanding(checked);
      return ended("landed");
    }
    task.update({ landing: undefined });
    if (result !== "moved") return { ...result, move: planned.move };
    return void await queue.lookAfterLoss();
  });
}

function landerOf({ job, trunk, run }: Task): Lander {
  const { id, agent, actor, evidence } = job;
  const candidate = {
    ...job,
    // A spare agent that has taken over works under the first one's claim.
    actor: agent === "agent" || actor.startsWith(`${agent}-`) ? actor : `${agent}-${id}`,
    message: job.message ?? job.committedMessage,
    template: run.settings.message,
    standsForBranchOff: job.isOnlyParts && job.onto ? job.trunk : undefined,
    evidence: evidence!,
  };
  return new Lander(candidate, trunk, run.caller);
}

/** Leaves the work as one commit on its branch. */
async function propose(task: Task): Promise<Outcome> {
  const { worktree, run: { settings: { after } } } = task;
  await using proof = await JobProof.of(task, (await heldItem(task)).item);
  const outcome = await proof.alone();
  if (outcome.type !== "proven" || !mayLand(task.job, outcome, task.run.settings)) return outcome;
  task.update({ evidence: outcome.evidence });
  const { base, branch, proposed } = task.job;
  const lander = landerOf(task);
  // After a crash it may have been pushed already.
  const head = proposed && proposed === task.job.head
    ? proposed
    : await lander.commit(base!, outcome.evidence.tree!);
  task.update({ head, proposed: head });
  await worktree.resetTo(head);
  const failure = after && await runAfter(task, after);
  task.signal.throwIfAborted();
  // For a team, `team sync` follows the branch to the trunk.
  if (!await task.run.caller.store.countsAsLanded()) {
    await lander.awaitMerge(branch, { from: base!, to: head });
  }
  if (failure) task.fault = `the after command ${failure}`;
  return ended("proposed", task.fault);
}

/** It needs the user's logins to push, so it is not confined, and finds no file of a confined agent's. */
async function runAfter(task: Task, command: string): Promise<string | undefined> {
  const { isConfined, base, head } = task.job;
  if (isConfined) {
    await setRepositoriesAside(task, head!);
    await task.worktree.keepOnlyUnchanged(base!);
  }
  return failureOf(await task.executeIn(undefined, { command }));
}
