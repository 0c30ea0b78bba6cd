import { totalUsage } from "../../agents/usage.ts";
import { plural } from "../../base/words.ts";
import { withStates } from "../../plan/query/readiness.ts";
import { readProject } from "../../project/read.ts";
import { needsYou } from "../../runner/attention/needs_you.ts";
import { glanceElsewhere } from "../../runner/machines/look_elsewhere.ts";
import { withItemStatus } from "../../runner/state/machine.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import { defineOperation } from "../operation.ts";
import { flag } from "../params.ts";
import { jobView, withBranchTip } from "./job_view.ts";
import type { Report } from "./report.ts";
import { reportMarkdown } from "./report_markdown.ts";
import { reportText } from "./report_text.ts";

const QUEUE_SHOWN = 50;

/** Its jobs come oldest first, and stay until `work clean`. */
export interface WorkStatus extends Report {
  /** The live ones. */
  runners: { pid: number; startedAt: string }[];
  /** The first of the ready items, the best first. */
  queue: { id: string; title: string; state: "ready" }[];
  readyCount: number;
  /** The whole report, if `markdown` was asked for. */
  markdown?: string;
}

export const operation = defineOperation({
  summary: "Report what needs you, and each item's verdict, size, tests, summary and cost.",
  examples: ["stepwell work status", "stepwell work status --markdown"],
  effect: "read",
  params: { markdown: flag("Give it for a pull request or a chat") },

  async run({ markdown }, context): Promise<WorkStatus> {
    const folder = WorkFolder.find(context.codeRoot);
    await glanceElsewhere(context);
    // A job ends after its last write to the plan, so the plan must be read second.
    const stored = folder?.jobsEverywhere() ?? [];
    const reading = await readProject(context);
    const { plan, readiness } = reading;
    const views = stored.filter(({ id, machine }) => !machine || plan.items.has(id)).map((job) =>
      jobView(withItemStatus(job, plan.items.get(job.id)), { now: context.now(), folder })
    );
    const jobs = await Promise.all(views.map((view) => withBranchTip(view, folder!)));
    const ready = readiness.ranked().filter(({ item }) => !item.assignee);
    const status: WorkStatus = {
      needsYou: await needsYou(reading, context),
      ...folder?.runEnd(),
      runners: folder?.runners().map(({ pid, startedAt }) => ({ pid, startedAt })) ?? [],
      jobs: withStates(jobs, reading),
      queue: ready.slice(0, QUEUE_SHOWN).map(({ item: { id, title } }) => ({
        id,
        title,
        state: "ready",
      })),
      readyCount: ready.length,
      usage: totalUsage(jobs.map(({ usage }) => usage)),
    };
    return markdown ? { ...status, markdown: reportMarkdown(status) } : status;
  },

  render(status, style) {
    const { runners, jobs, readyCount, markdown } = status;
    if (markdown) return markdown;
    const pids = runners.map(({ pid }) => pid).join(", ");
    const state = runners.length > 0 ? `Running as process ${pids}` : "No runner is running";
    const aside = style.dim(
      state + (readyCount > 0 ? ` · ${plural(readyCount, "item")} ready` : ""),
    );
    const hint = jobs.length === 0 && "No agent has worked here yet. `stepwell work` starts one.";
    return reportText(status, style, { aside, closing: [hint] });
  },
});
