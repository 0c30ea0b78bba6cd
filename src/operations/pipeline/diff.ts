import { formatDuration } from "../../base/words.ts";
import { RunPair, type UnitDiff } from "../../pipeline/compare/diff.ts";
import { runSummary } from "../../pipeline/report/summaries.ts";
import { flag } from "../params.ts";
import type { Style } from "../style.ts";
import { definePipelineOperation, pairParams } from "./pipeline_operation.ts";
import { formatCounts, printable, renderStatus } from "./rendering.ts";
import { fitting } from "./replies.ts";

export const operation = definePipelineOperation({
  summary: "Compare two runs: the units that were added, removed or changed, with status and time.",
  examples: ["stepwell pipeline diff", "stepwell pipeline diff a41f latest --all"],
  effect: "read",
  positionals: ["runA", "runB"],
  params: { ...pairParams, all: flag("List the units that are the same too.") },

  run(input, context) {
    const pair = new RunPair(context.codeRoot, input.runA, input.runB);
    const { before, after } = pair;
    const all = pair.compareUnits();
    const counts = { added: 0, removed: 0, changed: 0, same: 0 };
    for (const { change } of all) counts[change]++;
    const wanted = all.filter(({ change }) => input.all || change !== "same");
    const units = fitting(wanted, context);
    const cut = units.length < wanted.length;
    return {
      before: runSummary(before.record),
      after: runSummary(after.record),
      inputDiffers: before.record.input !== after.record.input,
      counts,
      units,
      cut,
    };
  },

  render({ before, after, inputDiffers, counts, units }, style) {
    const summary = formatCounts(counts);
    const times = [before, after].map(({ durationMs }) => formatDuration(durationMs) || "?");
    const cases = before.case !== after.case && before.case && after.case
      ? `: the cases ${before.case} and ${after.case}`
      : "";
    const changed = units.find(({ paths }) => paths);
    return [
      `${style.bold(`${before.id} → ${after.id}`)}  ${summary}  ${style.dim(times.join(" → "))}`,
      ...inputDiffers ? [style.yellow(`The runs had different inputs${cases}.`)] : [],
      ...units.length > 0
        ? [style.table(units.map((unit) => row(unit, style)), { indent: 2, shrink: 4 })]
        : [],
      ...changed
        ? [
          style.dim(
            `Look closer: stepwell pipeline snapshot-diff "${changed.name}" ${before.id} ${after.id}`,
          ),
        ]
        : [],
    ].join("\n");
  },
});

function row(
  { name, change, before, after, paths = [], changedPaths = 0 }: UnitDiff,
  style: Style,
): string[] {
  const marks = {
    added: style.green("+"),
    removed: style.red("-"),
    changed: style.yellow("~"),
    same: " ",
  };
  const sides = [before, after].filter((side) => side !== undefined);
  const statuses = new Set(sides.map(({ status }) => renderStatus(status, style)));
  const more = changedPaths > paths.length ? ` and ${changedPaths - paths.length} more` : "";
  return [
    marks[change],
    name,
    [...statuses].join(" → "),
    style.dim(sides.map(({ durationMs }) => formatDuration(durationMs)).join(" → ")),
    printable(paths.join(", ")) + more,
  ];
}
