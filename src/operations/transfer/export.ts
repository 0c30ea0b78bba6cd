import { StepwellError } from "../../base/error.ts";
import { jsonCost } from "../../base/tokens.ts";
import { nativePath } from "../../host/mod.ts";
import { exportPlan, type PlanExport, saveExport } from "../../project/export_plan.ts";
import { givenPath, replyRoom } from "../context.ts";
import { type Context, defineOperation } from "../operation.ts";
import { choice, optional, text } from "../params.ts";

/** What `export` made. */
interface ExportResult extends Omit<PlanExport, "text"> {
  /** The whole export, unless it went to a file. */
  text?: string;
  /** The file that it went to. */
  output?: string;
}

export const operation = defineOperation({
  summary: "Export the plan as a JSON backup, or its items as CSV.",
  details: "The backup holds the plan's files and the committed part of .stepwell; `stepwell " +
    "import` restores it byte for byte. `--output` replaces only a file that is an earlier export.",
  examples: ["stepwell export --output backup.json", "stepwell export --format csv > items.csv"],
  effect: "destroy",
  params: {
    format: optional(
      choice("Default: by the output file's ending, or else json", { values: ["json", "csv"] }),
    ),
    output: optional(text("File to write", { placeholder: "FILE", short: "o" })),
  },

  async run({ output, format }, context): Promise<ExportResult> {
    format ??= /\.csv$/i.test(output ?? "") ? "csv" : "json";
    const { text, ...result } = await exportPlan(format, context);
    if (context.rendersText) {
      for (const message of result.warnings ?? []) context.report?.({ message });
    }
    if (!output) return { ...result, text: requireRoom(text, context) };
    const path = givenPath(output, context);
    saveExport(text, path, context);
    return { ...result, output: nativePath(path) };
  },

  render: ({ text, output, bytes }, style) =>
    text?.slice(0, -1) ?? `${style.green("✓")} Wrote ${style.path(output!)} (${bytes} bytes)`,
});

/** Half a backup is worse than none, so a reply is never cut. */
function requireRoom(text: string, context: Context): string {
  if (!context.replyLimit || jsonCost(text) <= replyRoom(context)) return text;
  throw new StepwellError("REPLY_TOO_LARGE", "the export is too long for a reply", {
    hint: "Give output, the path of a file to write it to.",
  });
}
