import { plural } from "../../base/words.ts";
import { prune } from "../../pipeline/run/prune.ts";
import { defineOperation } from "../operation.ts";
import { flag, integer, optional } from "../params.ts";
import { fitting } from "./replies.ts";

const DEFAULT_KEEP = 20;

export const operation = defineOperation({
  summary: "Delete old runs and the outputs that only they use. Runs that the plan cites stay.",
  details:
    "With both limits, a run goes only if both let it. Variance reports follow the same limits.",
  examples: ["stepwell pipeline prune", "stepwell pipeline prune --older-than 30 --apply"],
  effect: "destroy",
  envelope: true,
  params: {
    keep: optional(
      integer(`Keep the newest N runs. Default: ${DEFAULT_KEEP}, if no age is given.`),
    ),
    olderThan: optional(
      integer("Delete only runs older than this many days.", { placeholder: "DAYS" }),
    ),
    dryRun: flag("Only say what would go. Default: true."),
  },

  async run({ keep, olderThan, dryRun = true }, context) {
    const { runs, reports, ...rest } = await prune(context.codeRoot, {
      keep: keep ?? (olderThan === undefined ? DEFAULT_KEEP : 0),
      olderThanDays: olderThan,
      now: context.now(),
      apply: !dryRun,
    });
    const counts = { runCount: runs.length, reportCount: reports.length };
    return { dryRun, applied: !dryRun, ...counts, runs: fitting(runs, context), ...rest };
  },

  render({ dryRun, runCount, reportCount, blobs, bytes, keptRuns, cited, blobsDeferred }) {
    const parts = [
      runCount > 0 && plural(runCount, "run"),
      reportCount > 0 && plural(reportCount, "variance report"),
      blobs > 0 && `${plural(blobs, "stored output")} (${formatBytes(bytes)})`,
    ].filter(Boolean);
    const verb = dryRun ? "Would delete" : "Deleted";
    return [
      parts.length > 0 ? `${verb} ${parts.join(", ")}.` : "Nothing to delete.",
      `Runs kept: ${keptRuns}${
        cited.length > 0 ? `, ${cited.length} of them because the plan cites them` : ""
      }.`,
      ...blobsDeferred ? ["A run is under way, so all outputs stay until the next prune."] : [],
    ].join("\n");
  },

  awaitsApply: ({ runCount, reportCount, blobs }) => runCount + reportCount + blobs > 0,
});

function formatBytes(bytes: number): string {
  return bytes < 2 ** 20
    ? `${Math.ceil(bytes / 2 ** 10)} KiB`
    : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}
