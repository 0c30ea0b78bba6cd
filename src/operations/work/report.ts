/** What a person wants to know after a run, as data. The terminal, Markdown and the web page show it. */
import type { Usage } from "../../agents/usage.ts";
import type { Need } from "../../runner/attention/need.ts";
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
