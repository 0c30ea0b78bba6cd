/** The plan as one text to take away: a backup, or a table of its items. */
import { dirname, join, relative } from "pathe";
import { StepwellError } from "../base/error.ts";
import { LIMITS } from "../base/limits.ts";
import { explainError } from "../host/explain_error.ts";
import { host, nativePath } from "../host/mod.ts";
import { replaceFile } from "../host/replace_file.ts";
import { readText } from "../host/text_file.ts";
import { BACKUP_FORMAT, backupText, belongsInBackup, projectExtras } from "../importers/backup.ts";
import { localDate } from "../plan/format/dates.ts";
import type { Plan } from "../plan/plan.ts";
import { CSV_START, csvOf } from "../plan/query/csv.ts";
import { TAG_LIST } from "../store/lists/plan_lists.ts";
import { loadPlan } from "../store/plan/load.ts";
import type { Folders } from "../store/plan/location.ts";
import type { Caller } from "./caller.ts";
import { readingOf } from "./read.ts";

export interface PlanExport {
  format: "json" | "csv";
  mediaType: string;
  /** A name to save it under. */
  fileName: string;
  bytes: number;
  text: string;
  /** The files of `.stepwell` that a backup has left out. */
  warnings?: string[];
}

const FORMATS = {
  json: { mediaType: "application/json", name: "backup" },
  csv: { mediaType: "text/csv", name: "items" },
};

export async function exportPlan(
  format: PlanExport["format"],
  caller: Caller,
): Promise<PlanExport> {
  const { planRoot } = caller;
  const plan = await loadPlan(planRoot);
  const warnings: string[] = [];
  const text = format === "csv"
    ? csvOf(await readingOf(plan, caller), TAG_LIST.read(planRoot))
    : backupText(filesOf(plan, caller, warnings), caller.now());
  const bytes = new TextEncoder().encode(text).length;
  if (format === "json" && bytes > LIMITS.fileBytes) {
    throw new StepwellError("FILE_TOO_LARGE", "the backup would be past the limit of 64 MiB", {
      hint: "It could not be imported again. Copy the files themselves, or commit them.",
    });
  }
  const { mediaType, name } = FORMATS[format];
  const fileName = `stepwell-${name}-${localDate(caller.now())}.${format}`;
  return { format, mediaType, fileName, bytes, text, ...warnings.length > 0 && { warnings } };
}

/** Replaces no file but an earlier export. */
export function saveExport(text: string, path: string, { planRoot }: Caller): void {
  const refuse = (problem: string, hint: string) =>
    new StepwellError("INVALID_OUTPUT", `cannot write ${nativePath(path)}: ${problem}`, { hint });
  if (belongsInBackup(relative(planRoot, path))) {
    throw refuse("it would be part of the plan", "Choose a file outside the plan and .stepwell.");
  }
  if (host.stat(dirname(path))?.kind !== "folder") {
    throw refuse("its folder does not exist", "Create the folder first.");
  }
  if (!isReplaceable(path)) {
    throw refuse("it exists, and is no earlier export", "Choose another name, or delete it first.");
  }
  replaceFile(path, text, { flush: true, mode: host.stat(path)?.mode });
}

function isReplaceable(path: string): boolean {
  const info = host.stat(path);
  if (info?.kind !== "file") return !info;
  const start = new TextDecoder().decode(host.readFile(path).subarray(0, 200));
  return start === "" || start.includes(`"${BACKUP_FORMAT}"`) ||
    start.startsWith(CSV_START);
}

function filesOf(plan: Plan, folders: Folders, warnings: string[]): Record<string, string> {
  const files = Object.fromEntries([...plan.files].map(([path, { text }]) => [path, text]));
  for (const { root, path, isFile } of projectExtras(folders)) {
    const leaveOut = (reason: string) => warnings.push(`${path} is not in the backup: ${reason}`);
    if (!isFile) leaveOut("it is no plain file");
    else if (!belongsInBackup(path)) leaveOut("not every system can restore that name");
    else {
      try {
        files[path] = readText(join(root, path)) ?? "";
      } catch (error) {
        if (explainError(error).code !== "NOT_UTF8") throw error;
        leaveOut("it is not UTF-8 text");
      }
    }
  }
  return files;
}
