/** Takes a job through its stages. Each stage is stored before it starts. */
import { explainError } from "../host/explain_error.ts";
import { verdictText } from "../plan/item/ending.ts";
import { awaitPlan } from "./plan/held_item.ts";
import { agentStage } from "./stages/agent.ts";
import { checkStage } from "./stages/check.ts";
import { claimStage } from "./stages/claim.ts";
import { closeStage } from "./stages/close.ts";
import { landStage, recoverLanding } from "./stages/land.ts";
import { prepareStage } from "./stages/prepare.ts";
import { reviewStage } from "./stages/review.ts";
import { type ActiveStage, isActive, type Job } from "./state/job.ts";
import { advance, ended, type Outcome } from "./state/machine.ts";
import type { Task } from "./task/task.ts";
import { restore } from "./worktree/files.ts";

const STAGES: Record<ActiveStage, (task: Task) => Promise<Outcome>> = {
  claim: claimStage,
  prepare: prepareStage,
  agent: agentStage,
  check: checkStage,
  review: reviewStage,
  land: landStage,
  close: closeStage,
};
const IN_WORKTREE = ["agent", "check", "review", "land"];

/** It throws only if the job cannot be closed, which is then left for the next runner. */
export async function drive(task: Task): Promise<void> {
  const { attempts, review } = task.run.settings;
  const rules = {
    attempts,
    review: review ? review === "human" ? "human" as const : "agent" as const : undefined,
  };
  // Whoever had the worktree last, a killed runner or a reviewer, may have left it in any state.
  let isSuspect = true;
  while (isActive(task.job)) {
    await awaitPlan(task);
    const { stage } = task.job;
    const outcome = stage === "close" ? await closeStage(task) : await attempt(task, isSuspect);
    isSuspect = stage === "review";
    const next = advance(task.job, outcome, rules);
    task.update(next, eventOf(next, outcome));
    // What other machines show of the job changes here.
    if (
      next.stage === "agent" || (next.stage === "close" && next.ending !== "landed" && next.base)
    ) task.lease?.renewSoon();
  }
}

async function attempt(task: Task, isSuspect: boolean): Promise<Outcome> {
  const { worktree, signal } = task;
  try {
    if (task.job.landing && await recoverLanding(task)) return ended("landed");
    signal.throwIfAborted();
    const { stage, isDirty } = task.job;
    if (IN_WORKTREE.includes(stage) && !isDirty) {
      if (!worktree.gitFolder) return { type: "lostWorktree" };
      if (isSuspect && !await restore(task)) return { type: "lostWorktree" };
    }
    return await STAGES[stage as ActiveStage](task);
  } catch (error) {
    if (task.job.landing && await recoverLanding(task)) return ended("landed");
    // Ctrl-C reaches git as well, whose failure then means no more than that.
    if (signal.aborted) return signal.reason;
    task.fault = explainError(error).message;
    return ended("paused", task.fault);
  }
}

function eventOf(job: Job, outcome: Outcome): string | undefined {
  if (outcome.type === "failed") return `failed: ${outcome.setback.cause}`;
  if (outcome.type === "proven" && outcome.evidence.citation && isActive(job)) {
    return verdictText({ proof: outcome.evidence.citation });
  }
  if (isActive(job)) return undefined;
  if (job.stage === "landed") return `landed as ${job.landing!.to.slice(0, 7)}`;
  if (job.stage === "proposed" && !job.reason) return `proposed on ${job.branch}`;
  return job.reason ? `${job.stage}: ${job.reason}` : job.stage;
}
