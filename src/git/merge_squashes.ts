/**
 * A squash copies a branch's change to the trunk, and git forgets where it came from. If the branch
 * goes on, the commit that was squashed is a truer ancestor than the one that git knows.
 */
import { gitAnswer } from "./run.ts";

const RECENT_COMMITS = 200;
/** What a copy may have or lack: a title with its stamp, an empty section's line, a former ID. */
const INCIDENTAL = /^.\uFEFF?(?:[#>] |<!--|[-*+] [*_]{2}(?:Formerly|Früher)|\W*$)|^(?:\+{3}|-{3}) /;

const GIVEN_ID = /^\+###[^A-Z\n]*(?:X\\?\]\W*)?([A-Z]\d+)/gm;

/** A commit of one side, and the commit of the other that seems to have brought all up to it. */
export interface Squash {
  original: string;
  copy: string;
}

interface Change {
  commit: string;
  /** The same for the same lines added and removed. That of two changes is the sum of theirs. */
  fingerprint: number;
  isRevert: boolean;
  /** The items whose headings it writes. */
  ids: string[];
}

/** The latest in each direction. They are guesses, which the caller must check. */
export async function likelySquashes(
  root: string,
  { base, ours, theirs }: Record<"base" | "ours" | "theirs", string>,
  paths: readonly string[],
): Promise<Squash[]> {
  const [own, other] = await Promise.all([
    changesIn(root, `${base}..${ours}`, paths),
    changesIn(root, `${base}..${theirs}`, paths),
  ]);
  return [lastCopied(own, other), lastCopied(other, own)].filter((squash) => !!squash);
}

/** A quick test of whether an ID may mean two items, or one side holds a squash of the other. */
export async function mayOverlap(
  root: string,
  { ours, theirs }: Record<"ours" | "theirs", string>,
  paths: readonly string[],
): Promise<boolean> {
  const formerIds = ["-r", "--name-only", "-GFormerly|Früher", ours, theirs, "--", ...paths];
  const [own, other, renumbered] = await Promise.all([
    changesIn(root, `${theirs}..${ours}`, paths),
    changesIn(root, `${ours}..${theirs}`, paths),
    gitAnswer(root, "diff-tree", ...formerIds),
  ]);
  if (own.length === 0 || other.length === 0) return false;
  const written = new Set(own.flatMap(({ ids }) => ids));
  return !!renumbered || other.some(({ ids }) => ids.some((id) => written.has(id))) ||
    !!(lastCopied(own, other) ?? lastCopied(other, own));
}

function lastCopied(originals: readonly Change[], copies: readonly Change[]): Squash | undefined {
  const byFingerprint = new Map(copies.map(({ commit, fingerprint }) => [fingerprint, commit]));
  // Which of two like commits is the copy cannot be told, so a revert on either side rules it out.
  const reverts = [...copies, ...originals.filter(({ isRevert }) => isRevert)];
  const takenBack = new Set([0, ...reverts.map(({ fingerprint }) => -fingerprint)]);
  let squash: Squash | undefined;
  let pending = 0;
  for (const { commit, fingerprint } of originals) {
    pending += fingerprint;
    const copy = takenBack.has(pending) ? undefined : byFingerprint.get(pending);
    if (copy) [squash, pending] = [{ original: commit, copy }, 0];
  }
  return squash;
}

/** Oldest first. */
async function changesIn(root: string, range: string, paths: readonly string[]): Promise<Change[]> {
  const commits = [
    "--reverse",
    "--no-merges",
    `--max-count=${RECENT_COMMITS}`,
    "--format=%x00%H %s",
  ];
  const plain = ["--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature"];
  const log = await gitAnswer(root, "log", ...commits, ...plain, "-U0", range, "--", ...paths);
  return (log ?? "").split("\0").slice(1).map((entry) => {
    const [title = "", ...lines] = entry.split(/\r?\n/);
    const [commit = "", firstWord] = title.split(" ");
    const fingerprint = lines.filter((line) => /^[+-]/.test(line) && !INCIDENTAL.test(line))
      .reduce((sum, line) => sum + (line[0] === "+" ? 1 : -1) * hashOf(line.slice(1)), 0);
    const ids = Array.from(entry.matchAll(GIVEN_ID), ([, id]) => id!);
    return { commit, fingerprint, isRevert: firstWord === "Revert", ids };
  });
}

/** Leaves out the numbers of IDs, which a squash may have changed. */
function hashOf(line: string): number {
  let hash = 0;
  for (const character of line.replace(/\b([A-Z])\d+\b/g, "$1")) {
    hash = Math.imul(hash ^ character.codePointAt(0)!, 0x01000193) + 1;
  }
  return hash;
}
