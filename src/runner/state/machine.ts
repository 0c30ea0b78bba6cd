/** The stages of an item. This module only decides; `stages/` has the effects. */
import type { ItemStatus } from "../../plan/format/vocabulary.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Evidence } from "../../proof/evidence.ts";
import type { Job, JobEnding, Setback, Stage } from "./job.ts";

/** What a stage reports. */
export type Outcome =
  /** The stage did its part, and the next one follows. */
  | { type: "done" }
  | { type: "proven"; evidence: Evidence; isEnough: boolean }
  | { type: "failed"; setback: Setback }
  /** The job needs a new worktree, and then goes on from where it was. */
  | { type: "lostWorktree" }
  | { type: "ended"; ending: JobEnding; reason?: string };

/** What a person decides about a parked item. */
export type Decision = { type: "approved" } | { type: "rejected"; reason: string };

export interface Rules {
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
      return afterProof({ ...job, evidence: outcome.evidence }, outcome.isEnough, rules);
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
    { ...sentBack(job, setback), attempt: 1, concern: undefined, refusedTree: job.evidence?.tree },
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
  } as const;
  if (job.stage === "waiting") return { ...job, ...start, resumeAt: "land" };
  if (job.stage === "paused") return { ...job, ...start };
  return {
    ...sentBack(job, job.setback),
    ...start,
    attempt: 1,
    returnedFor: undefined,
    refusedTree: undefined,
    concern: undefined,
  };
}

/** The job as it counts now. People finish, block and free items without a runner hearing of it. */
export function withItemStatus(job: Job, item: Item | undefined): Job {
  const { stage } = job;
  if (!STATUSES[stage] || stage === "landed" || stage === "proposed") return job;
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

function afterProof(job: Job, isEnough: boolean, rules: Rules): Job {
  const { review, attempts } = rules;
  const { citation, advice } = job.evidence!;
  if (!citation) return closing(job, "parked", "it has no check");
  if (!isEnough) {
    const { returnedFor = [] } = job;
    const cause = `its verdict is ${citation.verdict}: ${citation.basis}`;
    const hasHadItsTurn = returnedFor.includes(citation.verdict) || job.attempt >= attempts;
    if (hasHadItsTurn) return closing(job, "parked", cause);
    const asked = { ...job, returnedFor: [...returnedFor, citation.verdict] };
    const details =
      `${advice} If that cannot be done, say why in a note and change nothing more. A person will then decide.`;
    return afterSetback(asked, { kind: "verdict", cause, details }, rules);
  }
  if (review === "human") return closing(job, "parked", "it has passed, and awaits your review");
  return review ? { ...job, stage: "review" } : { ...job, stage: "land", resumeAt: "land" };
}

function afterSetback(job: Job, setback: Setback, { attempts }: Rules): Job {
  const next = sentBack(job, setback);
  // An approval starts a new round, so what goes wrong after it blocks nothing.
  if (job.isApproved) return closing({ ...next, attempt: 1 }, "paused", setback.cause);
  if (job.attempt >= attempts) return closing(next, "blocked", setback.cause);
  return { ...next, stage: "agent", attempt: job.attempt + 1 };
}

function sentBack(job: Job, setback: Setback | undefined): Job {
  return {
    ...job,
    setback,
    resumeAt: "agent",
    reason: undefined,
    evidence: undefined,
    isApproved: undefined,
  };
}

function closing(job: Job, ending: JobEnding, reason: string | undefined): Job {
  return { ...job, stage: "close", ending, reason };
}
