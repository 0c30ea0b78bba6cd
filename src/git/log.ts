/** Reads commits: those that change the plan's items, and those that speak of them. */
import type { Hunk } from "../markdown/hunks.ts";
import { ARCHIVE_FOLDER, BACKLOG } from "../plan/format/paths.ts";
import { type GitPlace, gitQuery, succeeded } from "./run.ts";

export interface LogRange {
  /** As `git log` takes them, such as `HEAD` and `^main`. */
  revisions: readonly string[];
  since?: Date;
  /** Only this many, from the newest. */
  count?: number;
}

export interface Commit {
  sha: string;
  /** When it was written, in ISO 8601. */
  at: string;
  /** When it was last amended or rebased. */
  committedAt: string;
  author: string;
  parents: string[];
}

/** A merge is listed once for each parent that it differs from. */
export interface PatchCommit extends Commit {
  files: FilePatch[];
}

export interface FilePatch {
  path: string;
  /** The IDs of its blobs. The file did not exist where one is absent. */
  before?: string;
  after?: string;
  hunks: Hunk[];
}

export interface MessageCommit extends Commit {
  message: string;
  /** From the top of the worktree. */
  paths: string[];
}

const START = "\x01";
const HEADER = "--format=%x01%H%x00%at %ct%x00%aN%x00%P";
/** Whatever the user has configured, the output keeps one form. */
const PLAIN = ["--no-color", "--no-show-signature", "--no-renames", "--encoding=UTF-8", "--root"];
const PATCHES = [
  ...["--patch", "--unified=0", "--full-index", "--no-prefix", "--relative", "--text"],
  ...["--no-ext-diff", "--no-textconv", "-m", "--date-order"],
];
const ITEM_FILES = [BACKLOG, `:(glob)${ARCHIVE_FOLDER}/BACKLOG_ARCHIVE*.md`];

/** The commits that change the files with items, parents before their children. */
export async function itemPatches(place: GitPlace, range: LogRange): Promise<PatchCommit[]> {
  const lines = (await log(place, range, [HEADER, ...PATCHES], ITEM_FILES)).split("\n");
  const commits: PatchCommit[] = [];
  let file: FilePatch | undefined;
  let hunk: Hunk | undefined;
  for (const line of lines) {
    const sign = line[0];
    if (sign === "+" || sign === " ") hunk?.added.push(line.slice(1));
    else if (sign === START) commits.push({ ...commitOf(line.slice(1).split("\0")), files: [] });
    else if (sign === "@") file!.hunks.push(hunk = hunkOf(line));
    else if (line.startsWith("diff ")) {
      hunk = undefined;
      file = { path: line.slice(line.lastIndexOf(" ") + 1), hunks: [] };
    } else if (line.startsWith("index ")) {
      const [before, after] = line.split(/ |\.\./).slice(1, 3)
        .map((id) => /[^0]/.test(id) ? id : undefined);
      commits.at(-1)!.files.push(Object.assign(file!, { before, after }));
    }
  }
  return commits.reverse();
}

/** When the items were last committed before this time. */
export async function lastItemCommit(place: GitPlace, before: Date): Promise<Date | undefined> {
  const options = ["--format=%at", `--min-age=${Math.max(0, Math.floor(before.getTime() / 1000))}`];
  const seconds = await log(place, { revisions: ["HEAD"], count: 1 }, options, ITEM_FILES);
  return seconds ? new Date(Number(seconds) * 1000) : undefined;
}

/** The commits whose message matches an extended regular expression, oldest first. */
export async function commitsMatching(
  place: GitPlace,
  range: LogRange,
  pattern: string,
): Promise<MessageCommit[]> {
  const options = [`${HEADER}%x00%B`, "-z", "--name-only", "-E", `--grep=${pattern}`];
  return `\0${await log(place, range, options)}`.split(`\0${START}`).slice(1).map((record) => {
    const fields = record.split("\0");
    const paths = fields.slice(5).map((path) => path.trim()).filter(Boolean);
    return { ...commitOf(fields), message: fields[4] ?? "", paths };
  }).reverse();
}

/** Prints nothing before the first commit. A history that cannot be read is an error. */
async function log(
  place: GitPlace,
  { revisions, since, count }: LogRange,
  options: readonly string[],
  paths: readonly string[] = [],
): Promise<string> {
  const settings = [
    "log.diffMerges=separate",
    "diff.relative=false",
    "diff.suppressBlankEmpty=false",
  ];
  const result = await gitQuery(
    place,
    ...settings.flatMap((setting) => ["-c", setting]),
    ...["log", "--ignore-missing", ...PLAIN, ...options],
    ...since && since.getTime() > 0 ? [`--max-age=${Math.floor(since.getTime() / 1000)}`] : [],
    ...count ? [`--max-count=${count}`] : [],
    ...[...revisions, "--", ...paths],
  );
  return result ? succeeded(result).stdout : "";
}

function commitOf([sha = "", seconds = "", author = "", parents = ""]: string[]): Commit {
  const [at = "", committedAt = at] = seconds.split(" ").map((time) =>
    new Date(Number(time) * 1000).toISOString()
  );
  return { sha, at, committedAt, author, parents: parents.split(" ").filter(Boolean) };
}

function hunkOf(header: string): Hunk {
  const [, line, count = "1"] = /^@@ -(\d+)(?:,(\d+))?/.exec(header)!;
  const removed = Number(count);
  // A hunk that removes nothing names the line before it.
  return { start: Number(line) - (removed === 0 ? 0 : 1), removed, added: [] };
}
