/** Reads commits together with what they change. */
import type { Hunk } from "../base/hunks.ts";
import { type CommitQuery, printLog } from "./history.ts";
import type { GitPlace } from "./run.ts";

export type LogRange = Pick<CommitQuery, "revisions" | "since" | "count">;

interface Commit {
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

interface FilePatch {
  path: string;
  /** The IDs of its blobs. The file did not exist where one is absent. */
  before?: string;
  after?: string;
  hunks: Hunk[];
}

interface MessageCommit extends Commit {
  message: string;
  /** From the top of the worktree. */
  paths: string[];
}

const START = "\x01";
const HEADER = "--format=%x01%H%x00%at %ct%x00%aN%x00%P";
const PATCHES = [
  ...["--patch", "--unified=0", "--full-index", "--no-prefix", "--relative", "--text"],
  ...["-m", "--date-order"],
];

/** The commits with their patches, parents before their children. */
export async function readPatches(place: GitPlace, query: CommitQuery): Promise<PatchCommit[]> {
  const lines = (await printLog(place, query, [HEADER, ...PATCHES])).split("\n");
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

/** The commits whose message matches an extended regular expression, oldest first. */
export async function commitsMatching(
  place: GitPlace,
  range: LogRange,
  pattern: string,
): Promise<MessageCommit[]> {
  const format = [`${HEADER}%x00%B`, "-z", "--name-only"];
  const records = await printLog(place, { ...range, message: pattern }, format);
  return `\0${records}`.split(`\0${START}`).slice(1).map((record) => {
    const fields = record.split("\0");
    const paths = fields.slice(5).map((path) => path.trim()).filter(Boolean);
    return { ...commitOf(fields), message: fields[4] ?? "", paths };
  }).reverse();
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
