/** Finds commits, and tells how they descend from each other. */
import {
  git,
  gitLines,
  gitOutput,
  type GitPlace,
  gitQuery,
  resolveObject,
  succeeded,
} from "./run.ts";

export interface Person {
  name: string;
  email: string;
  /** As git writes it: seconds, then the zone. */
  date: string;
}

export interface PastCommit {
  id: string;
  tree: string;
  parents: string[];
  author: Person;
  /** When it was committed, in seconds. */
  time: number;
  message: string;
}

/** Which commits to list. A revision that the clone lacks counts for nothing. */
export interface CommitQuery {
  /** As `git log` takes them, such as `HEAD`, `^main` or `a..b`. */
  revisions: readonly string[];
  /** Only those that change one of these. */
  paths?: readonly string[];
  only?: keyof typeof KINDS;
  /** An extended regular expression that a line of the message must match. */
  message?: string;
  /** A text that the commit must put in or take out. */
  text?: string;
  since?: Date;
  until?: Date;
  /** Leave out this many, from the newest. */
  skip?: number;
  /** At most this many, from the newest. */
  count?: number;
}

/** The revisions of all that the clone remembers, deleted branches included. */
export const EVERYWHERE = ["--all", "--reflog"];

const KINDS = {
  merges: ["--merges", "--full-history"],
  nonMerges: ["--no-merges"],
  /** A branch's own line, without the commits that its merges brought. */
  firstParents: ["--first-parent"],
  /** In `a..b`, those that descend from `a`. */
  descendants: ["--ancestry-path"],
};

/** Whatever the user has configured, the output keeps one form. */
const SETTINGS = [
  "core.quotePath=true",
  "log.diffMerges=separate",
  "diff.ignoreSubmodules=none",
  "diff.relative=false",
  "diff.suppressBlankEmpty=false",
].flatMap((setting) => ["-c", setting]);
const PLAIN = [
  ...["--no-color", "--no-show-signature", "--encoding=UTF-8", "--root"],
  ...["--no-renames", "--no-ext-diff", "--no-textconv"],
];
const RECORDS = ["-z", "--date=raw", "--format=%H%n%T%n%P%n%ct%n%an%n%ae%n%ad%n%B"];

/** Git walks on until it has so many commits, and the first or the second is mostly the one. */
const SEARCH_LIMITS = [1, 2, 8];

/** Newest first. */
export async function findCommits(place: GitPlace, query: CommitQuery): Promise<PastCommit[]> {
  return commitsIn(await printLog(place, query, RECORDS));
}

/** The commits of a range such as `a..b`, oldest first. It fails if the clone lacks either end. */
export async function listCommits(top: string, ...range: string[]): Promise<PastCommit[]> {
  const options = [...PLAIN, ...RECORDS, "--reverse", "--topo-order"];
  return commitsIn(succeeded(await git(top, "log", ...options, ...range, "--")).stdout);
}

/** What `git log` prints in this format. A history that cannot be read is an error. */
export async function printLog(
  place: GitPlace,
  { revisions, paths = [], only, message, text, since, until, skip, count }: CommitQuery,
  format: readonly string[],
): Promise<string> {
  const seconds = (date: Date) => Math.max(0, Math.floor(date.getTime() / 1000));
  const filters = [
    ...only ? KINDS[only] : [],
    ...message ? ["-E", `--grep=${message}`] : [],
    ...text ? [`-S${text}`] : [],
    ...since && seconds(since) > 0 ? [`--max-age=${seconds(since)}`] : [],
    ...until ? [`--min-age=${seconds(until)}`] : [],
    ...skip ? [`--skip=${skip}`] : [],
    ...count ? [`--max-count=${count}`] : [],
  ];
  const log = ["log", "--ignore-missing", ...PLAIN, ...format, ...filters];
  const result = await gitQuery(place, ...SETTINGS, ...log, ...revisions, "--", ...paths);
  return result ? succeeded(result).stdout : "";
}

/** The latest few commits that gave the file this blob, on any branch, stashed or just fetched. */
export async function* commitsWithBlob(
  cwd: string,
  { path, blob }: { path: string; blob: string },
): AsyncGenerator<string> {
  const query = { revisions: [...EVERYWHERE, "FETCH_HEAD"], paths: [path] };
  const format = ["--format=%H", "--no-patch", "--full-history", "-m", `--find-object=${blob}`];
  for (const count of SEARCH_LIMITS) {
    const commits = (await printLog(cwd, { ...query, count }, format)).match(/\w+/g) ?? [];
    // Git lists the commits that replace this version as well as those that bring it.
    for (const commit of new Set(commits)) {
      if (await resolveObject(cwd, `${commit}:./${path}`) === blob) yield commit;
    }
    if (commits.length < count) return;
  }
}

/** The branch's last commit up to this time, or else its first. */
export async function commitBefore(top: string, tip: string, seconds: number): Promise<string> {
  const [before] = await gitLines(top, "rev-list", "-1", `--min-age=${seconds}`, tip);
  return before ?? await gitOutput(top, "rev-list", "-1", "--max-parents=0", tip);
}

/** The latest commits that both have. There are two where each has merged the other. */
export async function commonCommits(top: string, one: string, other: string): Promise<string[]> {
  return one === other ? [one] : await gitLines(top, "merge-base", "--all", one, other);
}

export async function commonCommit(
  top: string,
  one: string,
  other: string,
): Promise<string | undefined> {
  return (await commonCommits(top, one, other))[0];
}

export async function isAncestor(top: string, commit: string, of: string): Promise<boolean> {
  return commit === of || (await git(top, "merge-base", "--is-ancestor", commit, of)).code === 0;
}

function commitsIn(records: string): PastCommit[] {
  return records.split("\0").filter(Boolean).map((record) => {
    const [id = "", tree = "", parents = "", time, name = "", email = "", date = "", ...lines] =
      record.split("\n");
    return {
      id,
      tree,
      parents: parents.split(" ").filter(Boolean),
      author: { name, email, date },
      time: Number(time),
      message: lines.join("\n").trim(),
    };
  });
}
