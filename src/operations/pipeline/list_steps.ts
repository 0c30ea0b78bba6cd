import { formatDuration } from "../../base/words.ts";
import { findRun, unfinishedUnits, withUnits } from "../../pipeline/records/runs.ts";
import { runSummary, stepSummaries, unitSummary } from "../../pipeline/report/summaries.ts";
import { choice, integer, optional, optionalCount } from "../params.ts";
import { definePipelineOperation, runParam } from "./pipeline_operation.ts";
import { printable, renderHeadline, renderStatus } from "./rendering.ts";
import { fitting, nextOffset } from "./replies.ts";

export const operation = definePipelineOperation({
  summary: "List a run's units, with their status, time, assertions and why any failed.",
  examples: [
    "stepwell pipeline list-steps",
    "stepwell pipeline list-steps previous --status failed",
  ],
  effect: "read",
  positionals: ["run"],
  params: {
    run: runParam,
    status: optional(
      choice("Only these units.", { values: ["ok", "failed", "cached", "skipped"] }),
    ),
    limit: optionalCount("At most this many."),
    offset: optional(integer("Skip this many.")),
  },

  run({ run: name, status, limit = Infinity, offset = 0 }, context) {
    const stored = findRun(context.codeRoot, name);
    const run = withUnits(stored);
    const unfinished = status ? [] : unfinishedUnits(stored, run.units);
    const matching = run.units.filter((unit) => !status || unit.status === status);
    const units = fitting(matching.slice(offset, offset + limit).map(unitSummary), context);
    return {
      run: runSummary(run.record),
      steps: stepSummaries(run),
      units,
      unfinished: unfinished.length > 0 ? unfinished : undefined,
      total: matching.length,
      nextOffset: nextOffset(offset + units.length, matching.length),
    };
  },

  render({ run, units, unfinished = [] }, style) {
    const rows = units.map(({ name, status, durationMs, reason }) => [
      name,
      renderStatus(status, style),
      status === "skipped" ? "" : formatDuration(durationMs),
      printable(reason?.message ?? ""),
    ]).concat(unfinished.map((name) => [name, renderStatus(run.status, style)]));
    const table = style.table(rows, { indent: 2, alignRight: [2], shrink: 3 });
    return `${renderHeadline(run, style)}\n${rows.length > 0 ? table : "  No units."}`;
  },
});
