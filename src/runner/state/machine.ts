/** The stages of an item. This module only decides; `stages/` has the effects. */
import type { ItemStatus } from "../../plan/format/vocabulary.ts";
import type { ProofVerdict } from "../../plan/item/ending.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Evidence } from "../../proof/evidence.ts";
import type { Job, JobEnding, Setback, Stage } from "./job.ts";
import { refusalText } from "./refusals.ts";

/** What a stage reports. */
export type Outcome =
  /** The stage did its part, and the next one follows. */
  | { type: "done" }
  | { type: "proven"; evidence: Evidence; isEnough: boolean }
  /** Nothing speaks against the work so far, and the queue is to prove it. */
  | { type: "queued" }
  | { type: "failed"; setback: Setback }
  /** The job needs a new worktree, and then goes on from where it was. */
  | { type: "lostWorktree" }
  | { type: "ended"; ending: JobEnding; reason?: string };

/** What a person decides about a parked item. */
export type Decision = { type: "approved" } | { type: "rejected"; reason: string };

interface Rules {
  attempts: number;
  review?: "human" | "agent";
}

export const DONE: Outcome = { type: "done" };

/** The status with which each ending gives an open item back. */
export const STATUSES: Partial<Record<Stage, ItemStatus>> = {
  landed: "review",
  proposed: "review",
  parked: "review",
  waiting: "review",
  blocked: "blocked",
  paused: "todo",
};

export function failed(kind: Setback["kind"], cause: string, details?: string): Outcome {
  return { type: "failed", setback: { kind, cause, details } };
}

export function ended(ending: JobEnding, reason?: string): Outcome {
  return { type: "ended", ending, reason };
}

export function advance(job: Job, outcome: Outcome, rules: Rules): Job {
  switch (outcome.type) {
    case "done":
      return afterStage(job);
    case "proven":
      return afterProof({ ...job, evidence: outcome.evidence }, outcome, rules);
    case "queued":
      return { ...job, stage: "land" };
    case "failed":
      return afterSetback(job, outcome.setback, rules);
    case "lostWorktree":
      return { ...job, stage: "prepare" };
    case "ended":
      return closing(job, outcome.ending, outcome.reason);
  }
}

export function decide(job: Job, decision: Decision): Job {
  if (decision.type === "approved") {
    const landsOn = job.stage === "proposed" ? "trunk" : job.landsOn;
    return { ...job, stage: "waiting", reason: "it is approved", isApproved: true, landsOn };
  }
  const setback: Setback = { kind: "review", cause: `a person rejected it: ${decision.reason}` };
  return closing(
    {
      ...sentBack(job, setback),
      ...newRound(job),
      wasRejected: true,
      refusedTree: job.evidence?.tree,
    },
    "paused",
    setback.cause,
  );
}

/** Takes up a job that has ended without landing. Its branch is kept, and so is its last setback. */
export function reopen(job: Job): Job {
  const start = {
    stage: "claim",
    ending: undefined,
    reason: undefined,
    isGivenUp: undefined,
    refusals: undefined,
    question: undefined,
  } as const;
  if (job.stage === "waiting") return { ...job, ...start, resumeAt: "land" };
  if (job.stage === "paused") return { ...job, ...start };
  return { ...sentBack(job, job.setback), ...start, ...newRound(job), refusedTree: undefined };
}

/** The job as it counts now. People finish, block and free items without a runner hearing of it. */
export function withItemStatus(job: Job, item: Item | undefined): Job {
  const { stage } = job;
  if (stage === "landed") {
    const isTakenBack = job.onto && item?.open && item.status !== "review";
    // Its own branch went when it landed.
    const withdrawn = { stage: "withdrawn", base: undefined, isDoubtful: undefined } as const;
    return isTakenBack ? { ...job, ...withdrawn, reason: `it was set to ${item.status}` } : job;
  }
  if (!STATUSES[stage] || (stage === "proposed" && !item?.open)) return job;
  if (!item?.open) {
    return { ...job, stage: "withdrawn", reason: "someone else has finished or removed it" };
  }
  if (item.status === STATUSES[stage] || (item.status === "todo" && stage === "waiting")) {
    return job;
  }
  return item.status === "todo"
    ? { ...job, stage: "paused", reason: "it is to do again, so the next run carries on" }
    : { ...job, stage: "withdrawn", reason: `it was set to ${item.status}` };
}

function afterStage(job: Job): Job {
  switch (job.stage) {
    case "claim":
      return { ...job, stage: "prepare" };
    case "prepare":
      return { ...job, stage: job.resumeAt };
    case "agent":
      return { ...job, stage: "check", resumeAt: "check" };
    case "review":
      return { ...job, stage: "land", resumeAt: "land" };
    case "close":
      return { ...job, stage: job.ending!, ending: undefined };
    default:
      throw new Error(`The stage ${job.stage} must say how it went`);
  }
}

/** Whether anyone must look at the work between its proof and its landing. */
export function awaitsReview({ wasRejected }: Job, { review }: { review?: string }): boolean {
  return !!review || !!wasRejected;
}

/** Whether the verdict lets the work land. On a branch for review, a low one is only marked. */
export function mayLand(
  job: Job,
  { evidence: { citation }, isEnough }: Outcome & { type: "proven" },
  { attempts }: Pick<Rules, "attempts">,
): boolean {
  if (!citation) return !!job.isApproved || !!job.isOnlyParts;
  return isEnough || (!!job.onto && hasHadItsTurn(job, citation.verdict, attempts));
}

function hasHadItsTurn(job: Job, verdict: ProofVerdict, attempts: number): boolean {
  return !!job.returnedFor?.includes(verdict) || job.attempt >= attempts;
}

function afterProof(job: Job, outcome: Outcome & { type: "proven" }, rules: Rules): Job {
  const { review, attempts } = rules;
  const { citation, advice } = outcome.evidence;
  if (!citation) return closing(job, "parked", "it has no check");
  if (!mayLand(job, outcome, rules)) {
    const cause = `its verdict is ${citation.verdict}: ${citation.basis}`;
    if (hasHadItsTurn(job, citation.verdict, attempts)) {
      return { ...closing(job, "parked", cause), isTooLow: true };
    }
    const asked = { ...job, returnedFor: [...job.returnedFor ?? [], citation.verdict] };
    const details = `${advice} If that cannot be done, say why in a note and change nothing ` +
      "more. A person will then decide.";
    return afterSetback(asked, { kind: "verdict", cause, details }, rules);
  }
  if (review === "human" || job.wasRejected) {
    return closing(job, "parked", "it has passed, and awaits your review");
  }
  return review ? { ...job, stage: "review" } : { ...job, stage: "land", resumeAt: "land" };
}

function afterSetback(job: Job, setback: Setback, { attempts }: Rules): Job {
  const next = sentBack(job, setback);
  // An approval starts a new round, so what goes wrong after it blocks nothing.
  if (job.isApproved) return closing({ ...next, ...freshAttempts(job) }, "paused", setback.cause);
  if (job.refusals && setback.kind === "unchanged") {
    return closing({ ...next, refusedTree: undefined }, "paused", refusalText(job.refusals));
  }
  if (job.isExcused) return { ...next, stage: "agent" };
  // An agent that twice does nothing has most likely said why.
  const isStalled = setback.kind === "unchanged" && job.setback?.kind === "unchanged" &&
    job.attempt > 1;
  const question = job.question ?? (isStalled ? job.lastWords : undefined);
  if (question) return closing({ ...next, question }, "blocked", setback.cause);
  if (job.attempt >= attempts) return closing(next, "blocked", setback.cause);
  return { ...next, stage: "agent", attempt: job.attempt + 1 };
}

function freshAttempts({ attempt, earlierAttempts = 0 }: Job): Partial<Job> {
  return { attempt: 1, earlierAttempts: earlierAttempts + attempt };
}

function newRound(job: Job): Partial<Job> {
  return { ...freshAttempts(job), concern: undefined, returnedFor: undefined };
}

function sentBack(job: Job, setback: Setback | undefined): Job {
  return {
    ...job,
    setback,
    resumeAt: "agent",
    reason: undefined,
    evidence: undefined,
    isApproved: undefined,
    approvedBy: undefined,
    isOnlyParts: undefined,
    isDoubtful: undefined,
    isExcused: undefined,
  };
}

function closing(job: Job, ending: JobEnding, reason: string | undefined): Job {
  return { ...job, isTooLow: undefined, stage: "close", ending, reason };
}
