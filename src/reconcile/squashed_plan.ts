/**
 * Finds the commits of one side that a squash has copied to the other. If the branch goes on, the
 * commit that was squashed is a truer ancestor than the one that git knows.
 */
import { filesChangingLines } from "../git/commits.ts";
import { commonCommit, findCommits, type PastCommit } from "../git/history.ts";
import { walk } from "../git/line.ts";
import {
  addTo,
  type Change,
  type CommitChange,
  growingRuns,
  newVersions,
  readChanges,
} from "../git/squashes.ts";
import { PLAN_PLACES } from "../plan/format/paths.ts";

const RECENT_COMMITS = 200;
const FORMERLY = "Formerly|Früher";
/** What a copy may have or lack: a title with its stamp, an empty section's line, a former ID. */
const INCIDENTAL = new RegExp(`^\uFEFF?(?:[#>] |<!--|[-*+] [*_]{2}(?:${FORMERLY})|\\W*$)`);
const ID_IN_HEADING = /^###[^A-Z]*(?:X\\?\]\W*)?([A-Z]\d+)/;

/** A commit of one side, and the commit of the other that seems to have brought all up to it. */
interface Squash {
  original: string;
  copy: string;
}

/** The latest in each direction. They are guesses, which the caller must check. */
export async function likelySquashes(
  root: string,
  { base, ours, theirs }: Record<"base" | "ours" | "theirs", string>,
): Promise<Squash[]> {
  return squashesBetween(
    ...await Promise.all([planChanges(root, base, ours), planChanges(root, base, theirs)]),
  );
}

/** A quick test of whether an ID may mean two items, or one side holds a squash of the other. */
export async function mayOverlap(
  root: string,
  { ours, theirs }: Record<"ours" | "theirs", string>,
): Promise<boolean> {
  const [own, other, renumbered] = await Promise.all([
    planChanges(root, theirs, ours),
    planChanges(root, ours, theirs),
    filesChangingLines(root, { from: ours, to: theirs, pattern: FORMERLY, paths: PLAN_PLACES }),
  ]);
  if (own.length === 0 || other.length === 0) return false;
  const written = new Set(own.flatMap(idsWritten));
  return renumbered.length > 0 || other.flatMap(idsWritten).some((id) => written.has(id)) ||
    squashesBetween(own, other).length > 0;
}

function planChanges(root: string, from: string, to: string): Promise<CommitChange[]> {
  const revisions = [`${from}..${to}`];
  return readChanges(root, {
    revisions,
    paths: PLAN_PLACES,
    only: "nonMerges",
    count: RECENT_COMMITS,
  }, "lines");
}

function idsWritten({ change }: CommitChange): string[] {
  return [...change].flatMap(([line, count]) =>
    count < 0 ? [] : ID_IN_HEADING.exec(line)?.[1] ?? []
  );
}

function squashesBetween(one: CommitChange[], other: CommitChange[]): Squash[] {
  const [own, others] = [one.map(essenceOf), other.map(essenceOf)];
  return [lastCopied(own, others), lastCopied(others, own)].filter((squash) => !!squash);
}

function lastCopied(
  originals: CommitChange<number>[],
  copies: CommitChange<number>[],
): Squash | undefined {
  const byFingerprint = new Map(copies.map(({ commit, change }) => [fingerprint(change), commit]));
  // Which of two like commits is the copy cannot be told, so a revert on either side rules it out.
  const reverts = [...copies, ...originals.filter(({ subject }) => subject.startsWith("Revert "))];
  for (const { change } of reverts) byFingerprint.delete(-fingerprint(change));
  byFingerprint.delete(0);

  const latestIn = (rest: CommitChange<number>[]): Squash | undefined => {
    for (const { last, total } of growingRuns(rest)) {
      const copy = byFingerprint.get(fingerprint(total));
      if (copy) {
        return latestIn(rest.slice(rest.indexOf(last) + 1)) ?? { original: last.commit, copy };
      }
    }
    return undefined;
  };
  return latestIn(originals);
}

/** The commit with only the lines that a squash keeps, each as its hash. */
function essenceOf(commit: CommitChange): CommitChange<number> {
  const change: Change<number> = new Map();
  for (const [line, count] of commit.change) {
    if (!INCIDENTAL.test(line)) addTo(change, hashOf(line), count);
  }
  return { ...commit, change };
}

/** The same for the same change, and negated for its opposite. */
function fingerprint(change: Change<number>): number {
  let sum = 0;
  change.forEach((count, hash) => sum += count * hash);
  return sum;
}

/** Leaves out the numbers of IDs, which a squash may have changed. */
function hashOf(line: string): number {
  let hash = 0;
  for (const character of line.replace(/\b([A-Z])\d+\b/g, "$1")) {
    hash = Math.imul(hash ^ character.codePointAt(0)!, 0x01000193) + 1;
  }
  return hash;
}

/** A commit of the checked-out branch, and the commit of another that it has squashed. */
interface SecondSquash {
  commit: PastCommit;
  squashed: string;
}

/** `others` are the commits of other branches, also deleted ones, the newest first. */
export async function secondSquashes(
  root: string,
  { others, count }: { others: readonly PastCommit[]; count: number },
): Promise<SecondSquash[]> {
  const graph = new Map(others.map((commit) => [commit.id, commit]));
  const parents = new Set(others.flatMap(({ parents }) => parents));
  const branches = others.filter(({ id }) => !parents.has(id)).slice(0, count)
    .map(({ id }) => walk(graph, id)).filter(({ length }) => length > 1);
  return (await Promise.all(branches.map((commits) => squashesOf(root, commits)))).flat();
}

async function squashesOf(root: string, branch: readonly PastCommit[]): Promise<SecondSquash[]> {
  const tip = branch[0]!.id;
  const ofPlan = await findCommits(root, { revisions: [tip, "^HEAD"], paths: PLAN_PLACES });
  const base = ofPlan.length > 1 && await commonCommit(root, "HEAD", tip);
  const first = base && (await likelySquashes(root, { base, ours: "HEAD", theirs: tip }))
    .find(({ original }) => ofPlan.slice(1).some(({ id }) => id === original));
  if (!first) return [];
  const [ours, theirs] = [`${first.copy}..HEAD`, `${first.original}..${tip}`];
  const [candidates, files, ownFiles, lines, ownLines] = await Promise.all([
    findCommits(root, { revisions: [ours], only: "nonMerges" }),
    readChanges(root, { revisions: [ours], only: "nonMerges" }, "versions"),
    readChanges(root, { revisions: [theirs], only: "nonMerges" }, "versions"),
    planChanges(root, first.copy, "HEAD"),
    planChanges(root, first.original, tip),
  ]);
  const versions = new Set(ownFiles.flatMap(({ change }) => newVersions(change)));
  const totals = Array.from(growingRuns(ownLines.map(essenceOf)), ({ total }) => new Map(total));
  const copies = new Set([
    ...files.filter(({ change }) => newVersions(change).some((one) => versions.has(one))),
    ...lines.map(essenceOf).filter(({ change }) => totals.some((total) => isPart(change, total))),
  ].map(({ commit }) => commit));
  return candidates.filter(({ id }) => copies.has(id)).flatMap((commit) => {
    const isPick = branch.some(({ author, message }) =>
      author.date === commit.author.date && commit.message.startsWith(message)
    );
    const squashed = !isPick && branch.find(({ time }) => time <= commit.time)?.id;
    return squashed ? { commit, squashed } : [];
  });
}

function isPart(change: Change<number>, whole: Change<number>): boolean {
  return change.size > 0 &&
    [...change].every(([line, count]) => count * (whole.get(line) ?? 0) > 0);
}
