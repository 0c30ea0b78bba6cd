/** A job as results show it. */
import { pick } from "../../base/json.ts";
import { branchTip } from "../../git/branches.ts";
import { nativePath } from "../../host/mod.ts";
import { type Verdict, verdictOf } from "../../plan/item/ending.ts";
import type { State } from "../../plan/item/state.ts";
import { isActive, type Job, type Wait, waitText } from "../../runner/state/job.ts";
import { refusalText } from "../../runner/state/refusals.ts";
import type { WorkFolder } from "../../runner/state/work_folder.ts";

/** The work of agents on one item. */
export interface JobView extends Pick<Job, typeof AS_STORED[number]> {
  /** That of its item, where the plan was read. */
  state?: State;
  /** Set if its runner died in this stage. The next `work` carries on. */
  isOrphaned?: boolean;
  /** Set if its branch has moved since its checks ran. It then has no verdict and no checks. */
  isChanged?: boolean;
  /** Why it has ended as it has, or what it waits for. */
  reason?: string;
  /** Set while its agent has a limit or an outage. */
  wait?: Wait;
  /** Why the last attempt failed. */
  lastFailure?: string;
  /** What it was refused, and the settings that allow that. */
  refused?: string;
  /** How its checks went when they last ran. */
  checks: NonNullable<Job["checkResults"]>;
  /** Present once its checks have passed, or if it has none. */
  verdict?: Verdict;
  /** What the verdict rests on. */
  basis?: string;
  /** Absent once it has landed, or while there is no work. */
  branch?: string;
  /** The tip of that branch, or the commit on the trunk. */
  commit?: string;
  /** While it has one. */
  worktree?: string;
  /** From its start until now, or until it ended. */
  seconds: number;
}

/** What results show of a job just as it is stored. */
const AS_STORED = [
  "id",
  "title",
  "stage",
  "attempt",
  "earlierAttempts",
  "isTooLow",
  "isDoubtful",
  "onto",
  "flaky",
  "isApproved",
  "size",
  "summary",
  "waited",
  "agent",
  "machine",
  "startedAt",
  "updatedAt",
  "usage",
] as const;

export function jobView(job: Job, { now, folder }: { now: Date; folder?: WorkFolder }): JobView {
  const { stage, reason, startedAt, updatedAt } = job;
  const hasLanded = stage === "landed";
  const isOrphaned = folder && isActive(job) && !folder.isDriven(job);
  const end = isActive(job) && !isOrphaned ? now.getTime() : Date.parse(updatedAt);
  const wait = isActive(job) && !isOrphaned ? job.wait : undefined;
  return {
    ...pick(job, AS_STORED),
    isOrphaned: isOrphaned || undefined,
    reason: wait ? waitText(wait, now) : job.waitsFor ?? reason,
    wait,
    lastFailure: hasLanded ? undefined : job.setback?.cause,
    refused: job.refusals && refusalText(job.refusals),
    checks: job.checkResults ?? [],
    verdict: job.evidence && verdictOf({ proof: job.evidence.citation }),
    basis: job.evidence?.citation?.basis,
    branch: job.base && !hasLanded ? job.branch : undefined,
    commit: hasLanded ? job.landing?.to : job.head,
    worktree: isActive(job) && job.base ? nativePath(job.folder) : undefined,
    seconds: Math.max(0, Math.round((end - Date.parse(startedAt)) / 1000)),
  };
}

/** Anyone may commit to a branch that awaits a review, and its evidence is of the commit before. */
export async function withBranchTip(view: JobView, folder: WorkFolder): Promise<JobView> {
  if (view.stage !== "parked" || !view.branch || view.machine) return view;
  const commit = await branchTip(folder.repository.top, view.branch) ?? view.commit;
  if (commit === view.commit) return view;
  const reason = "its branch has changed since its checks ran";
  const unknown = { checks: [], verdict: undefined, basis: undefined, size: undefined };
  return { ...view, ...unknown, commit, reason, isTooLow: undefined, isChanged: true };
}
