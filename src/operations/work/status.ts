import { plural } from "../../base/words.ts";
import { readProject } from "../../project/read.ts";
import { totalUsage, type Usage } from "../../agents/usage.ts";
import { withItemStatus } from "../../runner/state/machine.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import { defineOperation } from "../operation.ts";
import { jobTable, type JobView, jobView, tallyText } from "./job_view.ts";

const QUEUE_SHOWN = 50;

export interface WorkStatus {
  /** The live ones. */
  runners: { pid: number; startedAt: string }[];
  /** The oldest first. They stay until `work clean`. */
  jobs: JobView[];
  /** The first of the ready items, the best first. */
  queue: { id: string; title: string; state: "ready" }[];
  readyCount: number;
  usage: Usage;
}

export const operation = defineOperation({
  summary: "Show each item's stage, attempt, age, tokens and cost, also after the run.",
  examples: ["stepwell work status"],
  effect: "read",
  params: {},

  async run(_, context): Promise<WorkStatus> {
    const folder = WorkFolder.find(context.codeRoot);
    // A job ends after its last write to the plan, so the plan must be read second.
    const stored = folder?.jobs() ?? [];
    const { plan, readiness } = await readProject(context);
    const jobs = stored.map((job) =>
      jobView(withItemStatus(job, plan.items.get(job.id)), { now: context.now(), folder })
    );
    const ready = readiness.ranked().filter(({ item }) => !item.assignee);
    return {
      runners: folder?.runners().map(({ pid, startedAt }) => ({ pid, startedAt })) ?? [],
      jobs,
      queue: ready.slice(0, QUEUE_SHOWN).map(({ item: { id, title } }) => ({
        id,
        title,
        state: "ready",
      })),
      readyCount: ready.length,
      usage: totalUsage(jobs.map(({ usage }) => usage)),
    };
  },

  render({ runners, jobs, readyCount, usage }, style) {
    const pids = runners.map(({ pid }) => pid).join(", ");
    const state = runners.length > 0 ? `Running as process ${pids}` : "No runner is running";
    const footer = style.dim(`${state} · ${plural(readyCount, "item")} ready`);
    if (jobs.length === 0) {
      return `No agent has worked here yet. \`stepwell work\` starts one.\n${footer}`;
    }
    return `${jobTable(jobs, style)}\n\n${tallyText(jobs, usage)}\n${footer}`;
  },
});
