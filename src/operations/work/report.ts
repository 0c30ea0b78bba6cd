/** What a person wants to know after a run: the data, and the phrases that its forms share. */
import type { Usage } from "../../agents/usage.ts";
import { groupBy } from "../../base/groups.ts";
import { someOf } from "../../base/words.ts";
import type { Need } from "../../runner/attention/need.ts";
import type { ChangeSize } from "../../runner/state/change_size.ts";
import type { RunEnd } from "../../runner/state/work_folder.ts";
import type { JobView } from "./job_view.ts";

export interface Report extends Partial<RunEnd> {
  /** All that needs a person now, whether or not a run caused it. */
  needsYou: Need[];
  jobs: JobView[];
  usage: Usage;
}

/** A job that landed this long before the latest one is no news. */
const NEWS_MS = 20 * 3_600_000;

/** The jobs that are news, with what deserves a look first, and how many others landed earlier. */
export function byAttention(jobs: readonly JobView[]): { news: JobView[]; earlier: number } {
  const timeOf = ({ updatedAt }: JobView) => Date.parse(updatedAt);
  const latest = Math.max(...jobs.map(timeOf));
  const news = jobs.filter((job) => job.stage !== "landed" || latest - timeOf(job) < NEWS_MS)
    .sort((a, b) => rankOf(a) - rankOf(b));
  return { news, earlier: jobs.length - news.length };
}

/** Whether its code is in although it takes from the tests, or shows too little, and nobody has looked. */
export function isSuspect({ stage, isDoubtful, isApproved, verdict, size }: JobView): boolean {
  return stage === "landed" && !isApproved &&
    (!!isDoubtful || verdict === "altered" || !!size?.tests?.removed);
}

function rankOf(job: JobView): number {
  const { stage, verdict, flaky, isOrphaned } = job;
  return [
    isSuspect(job),
    isOrphaned || ["blocked", "parked", "waiting", "proposed"].includes(stage),
    stage !== "landed",
    verdict !== "proven" || !!flaky,
    true,
  ].indexOf(true);
}

interface Remark {
  label: "flaky" | "waited" | "ended" | "note" | "error";
  text: string;
}

export function stageWord({ stage, isOrphaned, isDoubtful, machine }: JobView): string {
  if (stage === "landed" && isDoubtful) return "doubtful";
  const word = machine ? `${stage} on ${machine}` : stage;
  return isOrphaned ? `${word} (runner died)` : word;
}

/** "+12 -3" */
export function gainText(counts: ChangeSize["lines"] | undefined): string {
  return [counts?.added && `+${counts.added}`, counts?.removed && `-${counts.removed}`]
    .filter(Boolean).join(" ");
}

/** What explains a job's row and is not in "Needs you" already. */
export function detailsOf(
  job: JobView,
  { needsYou }: Report,
): { why?: string; said?: string; isNeed: boolean } {
  const { id, reason, refused, verdict, basis, summary } = job;
  const need = needsYou.find((need) => need.id === id && need.kind !== "suggestion");
  const isPlain = verdict === "proven" && !isSuspect(job);
  const causes = need ? [refused] : [reason ?? (isPlain ? undefined : basis), refused];
  return {
    why: [...new Set(causes)].filter(Boolean).join("; ") || undefined,
    said: need?.kind === "question" ? undefined : summary,
    isNeed: !!need,
  };
}

/** What is to be said of the run as a whole. */
export function remarksOn({ jobs, stoppedBecause, notes = [], faults = [] }: Report): Remark[] {
  const flaky = jobs.filter(({ flaky }) => flaky);
  const waited = jobs.filter(({ waited }) => waited)
    .sort((a, b) => b.waited!.seconds - a.waited!.seconds);
  const ids = (some: JobView[]) => someOf(some.map(({ id }) => id), 5);
  const texts: Record<Remark["label"], (string | false | undefined)[]> = {
    flaky: [
      flaky.length > 0 &&
      `${someOf([...new Set(flaky.flatMap(({ flaky }) => flaky!))], 10)} (in the run of ${
        ids(flaky)
      })`,
    ],
    waited: [
      waited[0] &&
      `${ids(waited)} for ${durationText(waited[0].waited!.seconds)}, since ${
        waited[0].waited!.cause
      }`,
    ],
    ended: [
      stoppedBecause && !faults.includes(stoppedBecause) && `early, because ${stoppedBecause}`,
    ],
    note: notes,
    error: faults,
  };
  return Object.entries(texts).flatMap(([label, all]) =>
    all.flatMap((text) => text ? { label: label as Remark["label"], text } : [])
  );
}

/** "3 landed, 1 blocked · 1.2M tokens, $4.10" */
export function tallyText(jobs: readonly JobView[], usage: Usage): string {
  const groups = groupBy(jobs, ({ stage, worktree, isOrphaned }) => {
    if (isOrphaned) return "left for the next `stepwell work`";
    return worktree || stage === "claim" || stage === "prepare" ? "under way" : stage;
  });
  const tally = Array.from(groups, ([word, { length }]) => `${length} ${word}`).join(", ");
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

/** Dollars where the agent names them, and else tokens. */
export function costText(usage: Usage): string {
  return usageText(usage.dollars ? { ...usage, inputTokens: 0, outputTokens: 0 } : usage);
}
