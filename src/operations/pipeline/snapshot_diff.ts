import { plural } from "../../base/words.ts";
import { RunPair } from "../../pipeline/compare/diff.ts";
import type { Change } from "../../pipeline/records/records.ts";
import { describeChange } from "../../pipeline/report/failure_text.ts";
import { runSummary } from "../../pipeline/report/summaries.ts";
import { optionalCount } from "../params.ts";
import type { Style } from "../style.ts";
import { definePipelineOperation, pairParams, unitParam } from "./pipeline_operation.ts";
import { printable } from "./rendering.ts";
import { fitting } from "./replies.ts";

const DEFAULT_LIMIT = 100;

export const operation = definePipelineOperation({
  summary: "Compare one unit's output across two runs: the changed paths, and the words in texts.",
  examples: [
    'stepwell pipeline snapshot-diff "summarize[0]"',
    "stepwell pipeline snapshot-diff summarize a41f latest",
  ],
  effect: "read",
  positionals: ["unit", "runA", "runB"],
  params: {
    unit: unitParam,
    ...pairParams,
    limit: optionalCount(`At most this many paths. Default: ${DEFAULT_LIMIT}.`),
  },

  run({ unit, runA, runB, limit = DEFAULT_LIMIT }, context) {
    const pair = new RunPair(context.codeRoot, runA, runB);
    const { changes, total } = pair.compareOutput(unit, limit);
    return {
      unit,
      before: runSummary(pair.before.record),
      after: runSummary(pair.after.record),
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
