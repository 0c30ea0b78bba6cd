import { plural } from "../../base/words.ts";
import {
  loadReport,
  type UnitVariance,
  type VarianceReport,
} from "../../pipeline/records/variance_reports.ts";
import type { PassRate } from "../../pipeline/values/statistics.ts";
import { optionalText } from "../params.ts";
import type { Style } from "../style.ts";
import { definePipelineOperation } from "./pipeline_operation.ts";
import { printable } from "./rendering.ts";

const LISTED_PATHS = 10;

export const operation = definePipelineOperation({
  summary: "Show a stored variance report, without running anything.",
  examples: ["stepwell pipeline show-variance", "stepwell pipeline show-variance previous"],
  effect: "read",
  positionals: ["report"],
  params: {
    report: optionalText("An id, its prefix, latest (default) or previous.", "REPORT"),
  },
  run: ({ report }, { codeRoot }) => loadReport(codeRoot, report),
  render: (report, style) => renderVariance(report, style),
});

export function renderVariance(report: VarianceReport, style: Style): string {
  const title = `${style.bold(`Variance ${report.id}`)}  ${plural(report.runs, "repetition")}`;
  return [title, ...report.units.map((unit) => renderUnit(unit, style))].join("\n\n");
}

function renderUnit(unit: UnitVariance, style: Style): string {
  const paths = unit.paths.filter(({ agreement }) => agreement < 1).slice(0, LISTED_PATHS);
  const pathRows = paths.map(({ path, agreement, numbers }) => [
    printable(path),
    `${percent(agreement)} agree`,
    numbers ? `mean ${rounded(numbers.mean)}, sd ${rounded(numbers.standardDeviation)}` : "",
  ]);
  const assertionRows = unit.assertions.map((assertion) => [
    `${assertion.rate === 1 ? style.green("✓") : style.red("✗")} ${printable(assertion.name)}`,
    `${assertion.passed} of ${assertion.total}`,
    formatRate(assertion),
  ]);
  const rows = [...pathRows, ...assertionRows];
  const { passed, total } = unit.passRate;
  return [
    `${style.bold(unit.name)}  ${
      plural(unit.distinctOutputs, "distinct output")
    }, passed ${passed} of ${total}`,
    ...rows.length > 0 ? [style.table(rows, { indent: 2, alignRight: [1] })] : [],
    ...unit.failures.map(({ count, message }) => style.dim(`  ${count} × ${printable(message)}`)),
  ].join("\n");
}

function formatRate({ rate, low, high }: PassRate): string {
  return `${percent(rate)} (95% interval: ${percent(low)} to ${percent(high)})`;
}

function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

function rounded(value: number): string {
  return String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));
}
