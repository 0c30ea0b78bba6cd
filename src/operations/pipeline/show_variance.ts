import { loadReport } from "../../pipeline/records/variance_reports.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import { renderVariance } from "./variance_text.ts";

export const operation = defineOperation({
  summary: "Show a stored variance report, without running anything.",
  examples: ["stepwell pipeline show-variance", "stepwell pipeline show-variance previous"],
  effect: "read",
  sharing: "none",
  envelope: true,
  positionals: ["report"],
  params: {
    report: optional(
      text("An id, its prefix, latest (default) or previous.", { placeholder: "REPORT" }),
    ),
  },
  run: ({ report }, { codeRoot }) => loadReport(codeRoot, report),
  render: (report, style) => renderVariance(report, style),
});
