/**
 * A squash or a rebase copies a branch's work, and git forgets where the copy came from. But changes
 * add up: a copy takes out and puts in the same things as the run of commits that it stands for.
 */
import { sha256 } from "../host/mod.ts";
import { type CommitQuery, printLog } from "./history.ts";
import { git, gitLines, succeeded } from "./run.ts";

/** For each thing, how often it was put in, less how often it was taken out. */
export type Change<Thing = string> = Map<Thing, number>;

export interface CommitChange<Thing = string> {
  commit: string;
  parents: string[];
  subject: string;
  change: Change<Thing>;
}

/** Work, described so that a clone that never had its commits can find a copy of it. */
export interface DigestedWork {
  /** As `digestOf` gives it. */
  change: string;
  /** How many commits it has. */
  count: number;
}

/** The things of which a change is made. */
const UNITS = {
  /** A version of a file, as `MODE BLOB<tab>PATH`. A file that is absent has one of zeros. */
  versions: { format: ["--raw", "--no-abbrev", "-m"], read: versionsIn },
  /** A line of text, wherever it stands. */
  lines: { format: ["--patch", "--unified=0"], read: linesIn },
};
const DIFF_TREE = ["-c", "core.quotePath=true", "diff-tree", "-r", "--no-renames"];
const PATHS_DIGITS = 4;

/** Oldest first. */
export async function readChanges(
  cwd: string,
  query: CommitQuery,
  unit: keyof typeof UNITS,
): Promise<CommitChange[]> {
  const { format, read } = UNITS[unit];
  const log = await printLog(cwd, query, ["--reverse", "--format=%x00%H %P%n%s", ...format]);
  return `\n${log}`.split("\n\0").slice(1).map((entry) => {
    const [ids = "", subject = "", ...diff] = entry.split(/\r?\n/);
    const [commit = "", ...parents] = ids.trim().split(" ");
    return { commit, parents, subject, change: read(diff) };
  });
}

/** What a squash of the first commit would change, then one of the first two, and so on. */
export function* growingRuns<Thing>(
  commits: readonly CommitChange<Thing>[],
): Generator<{ last: CommitChange<Thing>; total: Change<Thing> }> {
  const total: Change<Thing> = new Map();
  for (const last of commits) {
    last.change.forEach((count, thing) => addTo(total, thing, count));
    yield { last, total };
  }
}

export function addTo<Thing>(change: Change<Thing>, thing: Thing, count: number): void {
  change.set(thing, (change.get(thing) ?? 0) + count);
}

/** The runs of one line of commits that make this change or take it back, by where they end. */
export async function* findCopies(
  top: string,
  { change, count }: DigestedWork,
  line: readonly CommitChange[],
): AsyncGenerator<{ from: string; to: string; makesIt: boolean; revertsIt: boolean }> {
  for (const [end, { commit: to }] of line.entries()) {
    // A squash is one commit, and a rebase at most as many as the branch had.
    const backwards = line.slice(Math.max(0, end + 1 - count), end + 1).reverse();
    for (const { last: { parents: [from] }, total } of growingRuns(backwards)) {
      if (!from || !change.startsWith(pathsDigest(newVersions(total).map(pathOf)))) continue;
      const [made, takenBack] = await Promise.all([
        digestOf(top, from, to),
        digestOf(top, to, from),
      ]);
      // Moving lines within a file does both.
      const [makesIt, revertsIt] = [made === change, takenBack === change];
      if (makesIt || revertsIt) yield { from, to, makesIt, revertsIt };
    }
  }
}

/**
 * Names the changed files and lines, but not their places, which move with others' changes. Users
 * have such digests stored, so the same change must always give the same one.
 */
export async function digestOf(top: string, from: string, to: string): Promise<string | undefined> {
  const options = ["--raw", "--patch", "--unified=0", "--full-index"];
  const { stdout } = succeeded(await git(top, ...DIFF_TREE, ...options, from, to));
  const [raw = "", ...patches] = stdout.split(/^diff --git /m);
  const paths = newVersions(versionsIn(raw.split("\n"))).map(pathOf);
  if (paths.length === 0) return undefined;
  const parts = patches.map((patch) => {
    const telling = /^Binary files /m.test(patch) ? /^index / : /^(?:[+-]|\w+ (?:file )?mode )/;
    return patch.split("\n").filter((line) => telling.test(line)).sort().join("\n");
  });
  return pathsDigest(paths) + (await sha256(parts.join("\0"))).slice(0, 12);
}

/** The versions of files that `to` has in place of those of `from`. */
export async function versionsBetween(top: string, from: string, to: string): Promise<string[]> {
  return newVersions(versionsIn(await gitLines(top, ...DIFF_TREE, from, to)));
}

export function newVersions(change: Change): string[] {
  return [...change].filter(([, count]) => count > 0).map(([version]) => version);
}

function pathOf(version: string): string {
  return version.slice(version.indexOf("\t") + 1);
}

function versionsIn(diff: readonly string[]): Change {
  const change: Change = new Map();
  for (const line of diff) {
    const [, oldMode, newMode, oldBlob, newBlob, path] =
      /^:(\d+) (\d+) (\w+) (\w+) \w+\t(.*)/.exec(line) ?? [];
    if (!path) continue;
    addTo(change, `${oldMode} ${oldBlob}\t${path}`, -1);
    addTo(change, `${newMode} ${newBlob}\t${path}`, 1);
  }
  return change;
}

function linesIn(diff: readonly string[]): Change {
  const change: Change = new Map();
  for (const line of diff.filter((line) => /^(?!\+{3} |-{3} )[+-]/.test(line))) {
    addTo(change, line.slice(1), line[0] === "+" ? 1 : -1);
  }
  return change;
}

/** Rules out nearly every run of commits without a diff. */
function pathsDigest(paths: readonly string[]): string {
  const text = paths.toSorted().join("\n");
  let hash = 0;
  for (let index = 0; index < text.length; index++) {
    hash = (hash * 257 + text.charCodeAt(index)) % 65_521;
  }
  return hash.toString(16).padStart(PATHS_DIGITS, "0");
}
