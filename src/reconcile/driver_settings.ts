/** What git must be told so that it calls the merge driver. */
import { join } from "pathe";
import { StepwellError } from "../base/error.ts";
import { isAttributeUsedElsewhere, readConfig, writeConfig } from "../git/config.ts";
import { currentBranch } from "../git/run.ts";
import { lastingCommand } from "../host/self.ts";
import { readText } from "../host/text_file.ts";
import { changeBetween, type FileChange, splitKeepingEnds } from "../markdown/edit.ts";
import { scanLines } from "../markdown/lines.ts";
import { BYTE_ORDER_MARK } from "../markdown/outline.ts";
import { BACKLOG } from "../plan/format/paths.ts";
import { isStampedTitle, withoutStamp } from "../plan/format/stamp.ts";
import { shellWord } from "../process/shell_word.ts";

/** Sets a conflict apart from a driver that could not run, which exits with 1, 2 or 127. */
export const CONFLICT_EXIT_CODE = 3;

const ATTRIBUTE = "merge=stepwell";
const ATTRIBUTES_FILE = ".gitattributes";
const ATTRIBUTE_LINES = [
  "/BACKLOG.md",
  "/PROGRESS.md",
  "/docs/archive/BACKLOG_ARCHIVE*.md",
  "/docs/archive/PROGRESS_ARCHIVE*.md",
  "/.stepwell/views.json",
  "/.stepwell/tags.json",
].map((pattern) => `${pattern} ${ATTRIBUTE}`);
const COMMENT = "# The plan merges by item. Each clone needs `stepwell setup git --apply` once.";

/** An entry of the clone's git config that changes. An absent value is an absent entry. */
export interface ConfigChange {
  key: string;
  before?: string;
  after?: string;
}

/** What must change in git's config to set the driver up, or to take it out. */
export async function configChanges(codeRoot: string, removes = false): Promise<ConfigChange[]> {
  await requireRepository(codeRoot);
  // The config is the whole repository's, which may hold several plans.
  if (removes && await isAttributeUsedElsewhere(codeRoot, ATTRIBUTE)) return [];
  const changes: ConfigChange[] = [];
  for (const [key, value] of Object.entries(driverConfig(lastingCommand()))) {
    const before = await readConfig(codeRoot, key);
    const after = removes ? undefined : value;
    if (before !== after) changes.push({ key, before, after });
  }
  return changes;
}

export async function applyConfig(
  codeRoot: string,
  changes: readonly ConfigChange[],
): Promise<void> {
  for (const { key, after } of changes) await writeConfig(codeRoot, key, after);
}

export function attributeChanges(codeRoot: string, removes = false): FileChange[] {
  const before = readText(join(codeRoot, ATTRIBUTES_FILE));
  const after = removes ? withoutAttributes(before) : withAttributes(before);
  const description = removes ? "drop the merge driver" : "name the merge driver";
  return before === after
    ? []
    : [changeBetween({ path: ATTRIBUTES_FILE, description, before, after })];
}

/** Takes the stamp out of the backlog's title, where it makes any two branches conflict. */
export function stampChanges(codeRoot: string): FileChange[] {
  const before = readText(join(codeRoot, BACKLOG));
  const title = scanLines(before ?? "").find(({ kind }) => /^h[123]$/.test(kind));
  if (!before || !title || !isStampedTitle(title.text)) return [];
  const after = before.slice(0, title.offset) + withoutStamp(title.text) +
    before.slice(title.offset + title.text.length);
  return [changeBetween({ path: BACKLOG, description: "drop the stamp", before, after })];
}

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
function withoutAttributes(text: string | undefined): string | undefined {
  const own = new Set([COMMENT, ...ATTRIBUTE_LINES]);
  const rest = splitKeepingEnds(text ?? "").filter((line) => !own.has(normal(line))).join("");
  return rest === text ? text : rest || undefined;
}

async function requireRepository(codeRoot: string): Promise<void> {
  const branch = await currentBranch(codeRoot);
  if (typeof branch === "string" || branch.error.code === "DETACHED_HEAD") return;
  throw new StepwellError(branch.error.code, branch.error.message, {
    hint: "Then run `stepwell setup git` again.",
  });
}

function normal(line: string): string {
  return line.trim().replace(/\s+/g, " ");
}
