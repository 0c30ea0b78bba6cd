import { formatDuration } from "../../base/words.ts";
import { runFolders } from "../../pipeline/records/run_folders.ts";
import { readRun } from "../../pipeline/records/runs.ts";
import { runSummary } from "../../pipeline/report/summaries.ts";
import { flag, integer, optional, optionalCount } from "../params.ts";
import { definePipelineOperation } from "./pipeline_operation.ts";
import { formatCommit, formatCounts, formatTime, renderStatus } from "./rendering.ts";
import { fitting, nextOffset } from "./replies.ts";

const DEFAULT_LIMIT = 20;

export const operation = definePipelineOperation({
  summary: "List the recorded runs, newest first.",
  examples: ["stepwell pipeline list", "stepwell pipeline list --limit 100 --json"],
  effect: "read",
  params: {
    limit: optionalCount(`At most this many. Default: ${DEFAULT_LIMIT}.`),
    offset: optional(integer("Skip this many.")),
    all: flag("Also those that `work` and `done` made outside your folder.", { only: "cli" }),
  },

  run({ limit = DEFAULT_LIMIT, offset = 0, all }, context) {
    const entries = runFolders(context.codeRoot, "runs")
      .concat(all ? runFolders(context.codeRoot, "adopted") : [])
      .sort((a, b) => b.timeMs - a.timeMs);
    const page = entries.slice(offset, offset + limit).map((entry) =>
      readRun(context.codeRoot, entry)
    );
    const listed = fitting(page.map((run) => run ? runSummary(run.record) : null), context);
    return {
      runs: listed.filter((run) => run !== null),
      total: entries.length,
      nextOffset: nextOffset(offset + listed.length, entries.length),
    };
  },

  render({ runs, total, nextOffset }, style) {
    if (total === 0) return "No runs yet. Make one with `stepwell pipeline run`.";
    const rows = runs.map((run) => [
      style.bold(run.id),
      formatTime(run.startedAt),
      renderStatus(run.status, style),
      formatDuration(run.durationMs),
      formatCounts(run.counts),
      run.case ?? "",
      style.dim(formatCommit(run)),
    ]);
    const more = nextOffset ? `\n${total - nextOffset} older: add --offset ${nextOffset}.` : "";
    return style.table(rows, { alignRight: [3] }) + style.dim(more);
  },
});
