/**
 * A squash or a rebase copies a branch's work, and git forgets where the copy came from. But changes
 * add up: a copy takes out and puts in the same things as the run of commits that it stands for.
 */
import { sha256 } from "../host/mod.ts";
import { type CommitQuery, printLog } from "./history.ts";
import { git, succeeded } from "./run.ts";

/** For each thing, how often it was put in, less how often it was taken out. */
export type Change<Thing = string> = Map<Thing, number>;

export interface CommitChange<Thing = string> {
  commit: string;
  parents: string[];
  subject: string;
  change: Change<Thing>;
}

/** What one commit changes against another. */
export interface Difference {
  /**
   * Names the changed files and lines, but not their places, which move with others' changes. Users
   * have such digests stored, so the same change must always give the same one. None for no change.
   */
  digest: string | undefined;
  paths: string[];
  /** The versions of files that it puts in. */
  versions: string[];
}

/** The things of which a change is made. */
const UNITS = {
  /** A version of a file, as `MODE BLOB<tab>PATH`. A file that is absent has one of zeros. */
  versions: { format: ["--raw", "--no-abbrev", "-m"], read: versionsIn },
  /** A line of text, wherever it stands. */
  lines: { format: ["--patch", "--unified=0"], read: linesIn },
};
const DIFF_TREE = ["-c", "core.quotePath=true", "diff-tree", "-r", "--no-renames"];
const SHORT_DIGITS = 4;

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
export function* growingRuns<Thing, Commit>(
  commits: readonly (Commit & { change: Change<Thing> })[],
): Generator<{ last: Commit; total: Change<Thing> }> {
  const total: Change<Thing> = new Map();
  for (const last of commits) {
    last.change.forEach((count, thing) => addTo(total, thing, count));
    yield { last, total };
  }
}

export function addTo<Thing>(change: Change<Thing>, thing: Thing, count: number): void {
  const sum = (change.get(thing) ?? 0) + count;
  if (sum === 0) change.delete(thing);
  else change.set(thing, sum);
}

/** One git compares them all. The commits are given by their whole IDs. */
export async function differencesOf(
  top: string,
  spans: readonly { from: string; to: string }[],
): Promise<Difference[]> {
  if (spans.length === 0) return [];
  const stdin = spans.map(({ from, to }) => `${to} ${from}\n`).join("");
  const options = ["--stdin", "--always", "--raw", "--patch", "--unified=0", "--full-index"];
  const { stdout } = succeeded(await git({ cwd: top, stdin }, ...DIFF_TREE, ...options));
  // Each diff stands below its commit's ID.
  return await Promise.all(`\n${stdout}`.split(/\n[\da-f]{40,}(?=\n)/).slice(1).map(differenceIn));
}

async function differenceIn(diff: string): Promise<Difference> {
  const [raw = "", ...patches] = diff.split(/^diff --git /m);
  const versions = newVersions(versionsIn(raw.split("\n")));
  const paths = versions.map(pathOf);
  const parts = patches.map((patch) => {
    const telling = /^Binary files /m.test(patch) ? /^index / : /^(?:[+-]|\w+ (?:file )?mode )/;
    return patch.split("\n").filter((line) => telling.test(line)).sort().join("\n");
  });
  const lines = (await sha256(parts.join("\0"))).slice(0, 12);
  return { digest: paths.length > 0 ? pathsDigest(paths) + lines : undefined, paths, versions };
}

export function pathsIn(change: Change): string[] {
  return newVersions(change).map(pathOf);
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
export function pathsDigest(paths: readonly string[]): string {
  return shortDigest(paths.toSorted().join("\n"));
}

/** The `pathsDigest` within a difference's digest. */
export function pathsPart(digest: string): string {
  return digest.slice(0, SHORT_DIGITS);
}

export function shortDigest(text: string): string {
  let hash = 0;
  for (let index = 0; index < text.length; index++) {
    hash = (hash * 257 + text.charCodeAt(index)) % 65_521;
  }
  return hash.toString(16).padStart(SHORT_DIGITS, "0");
}
