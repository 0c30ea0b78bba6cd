import { plural } from "../../base/words.ts";
import { reportSummaries } from "../../pipeline/records/variance_reports.ts";
import { definePipelineOperation } from "./pipeline_operation.ts";
import { formatTime } from "./rendering.ts";

export const operation = definePipelineOperation({
  summary: "List the stored variance reports, newest first.",
  examples: ["stepwell pipeline list-variance"],
  effect: "read",
  params: {},

  run: (_input, { codeRoot }) => ({ reports: reportSummaries(codeRoot) }),

  render({ reports }, style) {
    if (reports.length === 0) return "No reports yet. Make one with `stepwell pipeline variance`.";
    return style.table(reports.map((report) => [
      style.bold(report.id),
      formatTime(report.startedAt),
      report.unit ?? "whole pipeline",
      plural(report.runs, "repetition"),
      `${report.varyingUnits} of ${plural(report.unitCount, "unit")} varied`,
    ]));
  },
});
