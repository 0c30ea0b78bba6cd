import { dirname, join, relative } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { LIMITS } from "../../base/limits.ts";
import { jsonCost } from "../../base/tokens.ts";
import { explainError } from "../../host/explain_error.ts";
import { host, nativePath } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readText } from "../../host/text_file.ts";
import { BACKUP_FORMAT, backupText, belongsInBackup, extrasOf } from "../../importers/backup.ts";
import { localDate } from "../../plan/format/dates.ts";
import type { Plan } from "../../plan/plan.ts";
import { readingOf } from "../../project/read.ts";
import { readTags } from "../../store/lists/tags.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { givenPath } from "../given_path.ts";
import { type Context, defineOperation } from "../operation.ts";
import { choice, optional, text } from "../params.ts";
import { CSV_START, csvOf } from "./csv.ts";

/** What `export` made. */
export interface ExportResult {
  format: "json" | "csv";
  mediaType: string;
  /** A name to save it under. */
  fileName: string;
  bytes: number;
  /** The whole export, unless it went to a file. */
  text?: string;
  /** The file that it went to. */
  output?: string;
  /** The files of `.stepwell` that a backup has left out. */
  warnings?: string[];
}

const MEDIA_TYPES = { json: "application/json", csv: "text/csv" } as const;
/** Room for the rest of a reply. */
const REPLY_MARGIN = 800;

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

  async run({ output, format = /\.csv$/i.test(output ?? "") ? "csv" : "json" }, context) {
    const { planRoot } = context;
    const plan = await loadPlan(planRoot);
    const warnings: string[] = [];
    const text = format === "csv"
      ? csvOf(await readingOf(plan, context), readTags(planRoot))
      : backupText(filesOf(plan, planRoot, warnings), context.now());
    const bytes = new TextEncoder().encode(text);
    if (format === "json" && bytes.length > LIMITS.fileBytes) {
      throw new StepwellError("FILE_TOO_LARGE", "the backup would be past the limit of 64 MiB", {
        hint: "It could not be imported again. Copy the files themselves, or commit them.",
      });
    }
    if (context.rendersText) {
      for (const message of warnings) context.report?.({ message });
    }
    const result: ExportResult = {
      format,
      mediaType: MEDIA_TYPES[format],
      fileName: `stepwell-${format === "csv" ? "items" : "backup"}-${
        localDate(context.now())
      }.${format}`,
      bytes: bytes.length,
      warnings: warnings.length > 0 ? warnings : undefined,
    };
    if (output) result.output = nativePath(save(bytes, output, context));
    else result.text = requireRoom(text, context);
    return result;
  },

  render: ({ text, output, bytes }, style) =>
    text?.slice(0, -1) ?? `${style.green("✓")} Wrote ${style.path(output!)} (${bytes} bytes)`,
});

function filesOf(plan: Plan, planRoot: string, warnings: string[]): Record<string, string> {
  const files = Object.fromEntries([...plan.files].map(([path, { text }]) => [path, text]));
  for (const { path, isFile } of extrasOf(planRoot)) {
    const leaveOut = (reason: string) => warnings.push(`${path} is not in the backup: ${reason}`);
    if (!isFile) leaveOut("it is no plain file");
    else if (!belongsInBackup(path)) leaveOut("not every system can restore that name");
    else {
      try {
        files[path] = readText(join(planRoot, path)) ?? "";
      } catch (error) {
        if (explainError(error).code !== "NOT_UTF8") throw error;
        leaveOut("it is not UTF-8 text");
      }
    }
  }
  return files;
}

/** Half a backup is worse than none, so a reply is never cut. */
function requireRoom(text: string, { replyLimit }: Context): string {
  if (!replyLimit || jsonCost(text) <= replyLimit - REPLY_MARGIN) return text;
  throw new StepwellError("REPLY_TOO_LARGE", "the export is too long for a reply", {
    hint: "Give output, the path of a file to write it to.",
  });
}

function save(bytes: Uint8Array, output: string, context: Context): string {
  const path = givenPath(output, context);
  const refuse = (problem: string, hint: string) =>
    new StepwellError("INVALID_OUTPUT", `cannot write ${nativePath(path)}: ${problem}`, { hint });
  if (belongsInBackup(relative(context.planRoot, path))) {
    throw refuse("it would be part of the plan", "Choose a file outside the plan and .stepwell.");
  }
  if (host.stat(dirname(path))?.kind !== "folder") {
    throw refuse("its folder does not exist", "Create the folder first.");
  }
  if (!isReplaceable(path)) {
    throw refuse("it exists, and is no earlier export", "Choose another name, or delete it first.");
  }
  replaceFile(path, bytes, { flush: true, mode: host.stat(path)?.mode });
  return path;
}

function isReplaceable(path: string): boolean {
  const info = host.stat(path);
  if (info?.kind !== "file") return !info;
  const start = new TextDecoder().decode(host.readFile(path).subarray(0, 200));
  return start === "" || start.includes(`"${BACKUP_FORMAT}"`) ||
    start.startsWith(CSV_START);
}
