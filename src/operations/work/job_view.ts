/** A job as results show it. */
import { branchTip } from "../../git/branches.ts";
import { nativePath } from "../../host/mod.ts";
import type { Usage } from "../../agents/usage.ts";
import { type Verdict, verdictOf } from "../../plan/item/ending.ts";
import type { ChangeSize } from "../../runner/state/change_size.ts";
import { isActive, type Job, type Stage, type Wait, waitText } from "../../runner/state/job.ts";
import { refusalText } from "../../runner/state/refusals.ts";
import type { WorkFolder } from "../../runner/state/work_folder.ts";

/** The work of agents on one item. */
export interface JobView {
  id: string;
  title: string;
  stage: Stage;
  /** Set if its runner died in this stage. The next `work` carries on. */
  isOrphaned?: boolean;
  attempt: number;
  /** Those that it had before it was sent back or answered. */
  earlierAttempts?: number;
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
  checks: { step: string; passed: boolean; message?: string }[];
  /** Present once its checks have passed, or if it has none. */
  verdict?: Verdict;
  /** What the verdict rests on. */
  basis?: string;
  /** It has landed on the branch of `--onto`, although its verdict is too low for the trunk. */
  isDoubtful?: boolean;
  /** The branch that it lands on in place of the trunk. */
  onto?: string;
  /** The tests, or else the checks, that failed and then passed on the same files. */
  flaky?: string[];
  isApproved?: boolean;
  /** Of its change, once it has ended. */
  size?: ChangeSize;
  /** What its agent had to say at the end, in one line. */
  summary?: string;
  /** How long in all it has waited for its agent's limits and outages, and the last cause. */
  waited?: Job["waited"];
  agent: string;
  /** Set if it is another machine's. */
  machine?: string;
  /** Absent once it has landed, or while there is no work. */
  branch?: string;
  /** The tip of that branch, or the commit on the trunk. */
  commit?: string;
  /** While it has one. */
  worktree?: string;
  startedAt: string;
  updatedAt: string;
  /** From its start until now, or until it ended. */
  seconds: number;
  usage: Usage;
}

export function jobView(job: Job, { now, folder }: { now: Date; folder?: WorkFolder }): JobView {
  const { id, title, stage, attempt, reason, agent, startedAt, updatedAt, usage } = job;
  const hasLanded = stage === "landed";
  const isOrphaned = folder && isActive(job) && !folder.isDriven(job);
  const end = isActive(job) && !isOrphaned ? now.getTime() : Date.parse(updatedAt);
  const wait = isActive(job) && !isOrphaned ? job.wait : undefined;
  return {
    id,
    title,
    stage,
    isOrphaned: isOrphaned || undefined,
    attempt,
    earlierAttempts: job.earlierAttempts,
    reason: wait ? waitText(wait, now) : job.waitsFor ?? reason,
    wait,
    lastFailure: hasLanded ? undefined : job.setback?.cause,
    refused: job.refusals && refusalText(job.refusals),
    checks: job.checkResults ?? [],
    verdict: job.evidence && verdictOf({ proof: job.evidence.citation }),
    basis: job.evidence?.citation?.basis,
    isDoubtful: job.isDoubtful,
    onto: job.onto,
    flaky: job.flaky,
    isApproved: job.isApproved,
    size: job.size,
    summary: job.summary,
    waited: job.waited,
    agent,
    machine: job.machine,
    branch: job.base && !hasLanded ? job.branch : undefined,
    commit: hasLanded ? job.landing?.to : job.head,
    worktree: isActive(job) && job.base ? nativePath(job.folder) : undefined,
    startedAt,
    updatedAt,
    seconds: Math.max(0, Math.round((end - Date.parse(startedAt)) / 1000)),
    usage,
  };
}

/** Anyone may commit to a branch that awaits a review, and its evidence is of the commit before. */
export async function withBranchTip(view: JobView, folder: WorkFolder): Promise<JobView> {
  if (view.stage !== "parked" || !view.branch || view.machine) return view;
  const commit = await branchTip(folder.repository.top, view.branch) ?? view.commit;
  if (commit === view.commit) return view;
  const reason = "its branch has changed since its checks ran";
  const unknown = { checks: [], verdict: undefined, basis: undefined, size: undefined };
  return { ...view, ...unknown, commit, reason, isChanged: true };
}
