/** What git must be told so that it calls the merge driver. */
import { splitKeepingEnds } from "../markdown/edit.ts";
import { BYTE_ORDER_MARK } from "../markdown/outline.ts";
import { shellWord } from "../process/shell_word.ts";

/** Sets a conflict apart from a driver that could not run, which exits with 1, 2 or 127. */
export const CONFLICT_EXIT_CODE = 3;
export const ATTRIBUTE = "merge=stepwell";

const ATTRIBUTE_LINES = [
  "/BACKLOG.md",
  "/PROGRESS.md",
  "/docs/archive/BACKLOG_ARCHIVE*.md",
  "/docs/archive/PROGRESS_ARCHIVE*.md",
  "/.stepwell/views.json",
  "/.stepwell/tags.json",
].map((pattern) => `${pattern} ${ATTRIBUTE}`);
const COMMENT = "# The plan merges by item. Each clone needs `stepwell setup git --apply` once.";

/** The entries for git's config, given the words that start stepwell. */
export function driverConfig(command: readonly string[]): Record<string, string> {
  // Git runs the line with sh on every platform, after it has filled in the percent signs.
  const start = command.map(shellWord).join(" ").replaceAll("%", "%%");
  // Were stepwell gone, git would otherwise keep our text alone, without a marker.
  const byLine = "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B";
  return {
    "merge.stepwell.name": "stepwell: merge the plan by item, field and row",
    "merge.stepwell.driver": `${start} merge-driver -- %O %A %B %P; ` +
      `case $? in 0) ;; ${CONFLICT_EXIT_CODE}) exit 1;; *) ${byLine};; esac`,
    // The driver merges several common ancestors itself, since that too can change IDs.
    "merge.stepwell.recursive": "binary",
  };
}

/** The text of `.gitattributes` with the lines that it lacks. */
export function withAttributes(text = ""): string {
  const present = new Set(splitKeepingEnds(text).map(normal));
  const missing = ATTRIBUTE_LINES.filter((line) => !present.has(line));
  if (missing.length === 0) return text;
  const end = /\r?\n/.exec(text)?.[0] ?? "\n";
  const added = missing.length === ATTRIBUTE_LINES.length ? [COMMENT, ...missing] : missing;
  const isClosed = text === "" || text === BYTE_ORDER_MARK || text.endsWith("\n");
  return text + (isClosed ? "" : end) + added.join(end) + end;
}

/** The text without those lines; `undefined` if it had no others. */
export function withoutAttributes(text: string | undefined): string | undefined {
  const own = new Set([COMMENT, ...ATTRIBUTE_LINES]);
  const rest = splitKeepingEnds(text ?? "").filter((line) => !own.has(normal(line))).join("");
  return rest === text ? text : rest || undefined;
}

function normal(line: string): string {
  return line.trim().replace(/\s+/g, " ");
}
