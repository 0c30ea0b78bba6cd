import { compareOutputs } from "../../pipeline/compare/compare.ts";
import { ignoredPaths } from "../../pipeline/compare/diff.ts";
import { parseUnitName } from "../../pipeline/definition/graph.ts";
import type { Change } from "../../pipeline/records/records.ts";
import { findUnits, type Run, selectUnits } from "../../pipeline/records/runs.ts";
import { describeChange } from "../../pipeline/report/failure_text.ts";
import { withoutPaths } from "../../pipeline/values/json.ts";
import { defineOperation } from "../operation.ts";
import { integer, optional, text } from "../params.ts";
import { plural, type Style } from "../style.ts";
import { printable } from "./rendering.ts";
import { fitting, runSummary } from "./replies.ts";
import { loadPair, pairParams } from "./run_pair.ts";

const DEFAULT_LIMIT = 100;

export const operation = defineOperation({
  summary: "Compare one unit's output across two runs: the changed paths, and the words in texts.",
  examples: [
    'stepwell pipeline snapshot-diff "summarize[0]"',
    "stepwell pipeline snapshot-diff summarize a41f latest",
  ],
  effect: "read",
  sharing: "none",
  envelope: true,
  positionals: ["unit", "runA", "runB"],
  params: {
    unit: text("A unit or a step.", { placeholder: "UNIT" }),
    ...pairParams,
    limit: optional(integer(`At most this many paths. Default: ${DEFAULT_LIMIT}.`, { minimum: 1 })),
  },

  run({ unit, limit = DEFAULT_LIMIT, ...input }, context) {
    const { before, after, blobs, pipeline } = loadPair(context.codeRoot, input);
    if (!findUnits(before, unit)) selectUnits(after, unit);
    const ignore = ignoredPaths(parseUnitName(unit).step, after, pipeline);
    const outputIn = (run: Run) => {
      const selection = findUnits(run, unit);
      const outputs = selection?.units.map(({ output }) =>
        output && withoutPaths(blobs.value(output), ignore)
      );
      return selection?.isList ? outputs : outputs?.[0];
    };
    const { changes, total } = compareOutputs(outputIn(before), outputIn(after), {
      ignore: [],
      limit,
    });
    return {
      unit,
      before: runSummary(before.record),
      after: runSummary(after.record),
      changes: fitting(changes, context),
      total,
    };
  },

  render({ unit, before, after, changes, total }, style) {
    const verdict = total === 0 ? "is the same" : `differs at ${plural(total, "path")}`;
    return [
      `${style.bold(unit)} ${verdict}  ${style.dim(`${before.id} → ${after.id}`)}`,
      ...changes.map((change) => `  ${renderChange(change, style)}`),
      ...total > changes.length
        ? [style.dim(`  ${total - changes.length} more: raise --limit.`)]
        : [],
    ].join("\n");
  },
});

/** Words are marked as by `git diff --word-diff`, which also reads without colour. */
function renderChange(change: Change, style: Style): string {
  if (!change.words) return printable(describeChange(change));
  const words = change.words.map(({ kind, text }) => {
    const shown = printable(text).replaceAll("\n", "\n    ");
    if (kind === "same") return shown;
    return kind === "added" ? style.green(`{+${shown}+}`) : style.red(`[-${shown}-]`);
  });
  return `${printable(change.path)}: ${words.join("")}`;
}
