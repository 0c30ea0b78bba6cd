/** A job as results and terminals show it. */
import { nativePath } from "../../host/mod.ts";
import type { Usage } from "../../agents/usage.ts";
import { type Verdict, verdictOf } from "../../plan/item/ending.ts";
import { isActive, type Job, type Stage, type Wait, waitText } from "../../runner/state/job.ts";
import { refusalText } from "../../runner/state/refusals.ts";
import type { WorkFolder } from "../../runner/state/work_folder.ts";
import type { Style } from "../style.ts";

/** The work of agents on one item. */
export interface JobView {
  id: string;
  title: string;
  stage: Stage;
  /** Set if its runner died in this stage. The next `work` carries on. */
  isOrphaned?: boolean;
  attempt: number;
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
  agent: string;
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
    agent,
    branch: job.base && !hasLanded ? job.branch : undefined,
    commit: hasLanded ? job.landing?.to : job.head,
    worktree: isActive(job) && job.base ? nativePath(job.folder) : undefined,
    startedAt,
    updatedAt,
    seconds: Math.max(0, Math.round((end - Date.parse(startedAt)) / 1000)),
    usage,
  };
}

export function jobTable(jobs: readonly JobView[], style: Style): string {
  const rows = jobs.map((job) => [
    style.cyan(job.id),
    stageText(job, style),
    `attempt ${job.attempt}`,
    durationText(job.seconds),
    usageText(job.usage),
    job.title,
  ]);
  const lines = style.table(rows, { shrink: 5, alignRight: [3] }).split("\n");
  return lines.flatMap((line, index) => {
    const { verdict, basis, reason = verdict && `${verdict}: ${basis ?? "it has no check"}` } =
      jobs[index]!;
    const remarks = [...new Set([reason, jobs[index]!.refused])].filter(Boolean);
    return [line, ...remarks.map((remark) => style.dim(`  ${remark!.replace(/\s+/g, " ")}`))];
  }).join("\n");
}

/** "3 landed, 1 blocked · 1.2M tokens, $4.10" */
export function tallyText(jobs: readonly JobView[], usage: Usage): string {
  const counts = new Map<string, number>();
  for (const { stage, worktree, isOrphaned } of jobs) {
    const isUnderWay = worktree || stage === "claim" || stage === "prepare";
    const word = isOrphaned
      ? "left for the next `stepwell work`"
      : isUnderWay
      ? "under way"
      : stage;
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const tally = Array.from(counts, ([word, count]) => `${count} ${word}`).join(", ");
  return [tally, usageText(usage)].filter(Boolean).join(" · ");
}

/** Empty if the agent has named none. */
export function usageText({ inputTokens, outputTokens, dollars }: Usage): string {
  const tokens = inputTokens + outputTokens;
  const [unit, size] = tokens >= 1e6 ? ["M", 1e6] : tokens >= 1e3 ? ["k", 1e3] : ["", 1];
  return [
    tokens > 0 && `${Number((tokens / size).toFixed(1))}${unit} tokens`,
    dollars && `$${dollars.toFixed(dollars < 0.1 ? 3 : 2)}`,
  ].filter(Boolean).join(", ");
}

export function durationText(seconds: number): string {
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  const parts = hours > 0 ? [`${hours}h`, `${minutes % 60}m`] : [`${minutes}m`, `${seconds % 60}s`];
  return parts.filter((part) => parseFloat(part) > 0).join(" ") || "0s";
}

function stageText({ stage, isOrphaned, isDoubtful }: JobView, style: Style): string {
  if (stage === "landed" && isDoubtful) return style.yellow("landed, doubtful");
  if (isOrphaned) return style.red(`${stage} (runner died)`);
  return (stage === "landed" ? style.green : stage === "blocked" ? style.red : style.yellow)(stage);
}
