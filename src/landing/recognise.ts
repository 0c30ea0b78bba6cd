/** Recognises a branch's work on the trunk, after a merge, a rebase or a squash. */
import { treeOf } from "../git/commits.ts";
import { commonCommit, findCommits, isAncestor } from "../git/history.ts";
import { mergedTree } from "../git/merging.ts";
import { resolveCommit } from "../git/run.ts";
import {
  type CommitChange,
  type DigestedWork,
  digestOf,
  findCopies,
  growingRuns,
  newVersions,
  readChanges,
  versionsBetween,
} from "../git/squashes.ts";
import type { Landing } from "../plan/item/landing.ts";

export type Work = Omit<Landing, "branch">;

export interface Found {
  commit: string;
  /** Unless more of its branch came with it. */
  isExact: boolean;
}

/** What `commit` has that the trunk lacks, or `undefined` if that is nothing. */
export async function workOf(
  top: string,
  commit: string,
  trunk: string,
): Promise<Work | undefined> {
  const base = await commonCommit(top, commit, trunk);
  if (!base || base === commit) return undefined;
  const [commits, change] = await Promise.all([
    findCommits(top, { revisions: [`${base}..${commit}`] }),
    digestOf(top, base, commit),
  ]);
  return change ? { commit, base, count: commits.length, change } : undefined;
}

/** The trunk's commit that brought the work, unless a revert has taken it out again. */
export async function findWork(top: string, work: Work, trunk: string): Promise<Found | undefined> {
  const found = await firstArrival(top, work, trunk);
  if (!found) return undefined;
  const later = await trunkSince(top, found.commit, trunk);
  const isGone = await isUndone(top, work, later) || await isReverted(top, found.commit, trunk);
  return isGone ? undefined : found;
}

/** Whether the trunk has since taken back this commit, or the merge that brought it. */
export async function isReverted(top: string, commit: string, trunk: string): Promise<boolean> {
  const brought = await bringer(top, commit, trunk);
  const later = await trunkSince(top, brought.commit, trunk);
  for (const own of later.length > 0 ? new Set([commit, brought.commit]) : []) {
    const parent = await resolveCommit(top, `${own}^`);
    const change = parent && await digestOf(top, parent, own);
    if (change && await isUndone(top, { change, count: 1 }, later)) return true;
  }
  return false;
}

/** Whether the commits make the opposite change, and do not make the change again after that. */
async function isUndone(
  top: string,
  work: DigestedWork,
  later: readonly CommitChange[],
): Promise<boolean> {
  let undone = false;
  for await (const { makesIt, revertsIt } of findCopies(top, work, later)) {
    undone = undone ? !makesIt : revertsIt;
  }
  return undone;
}

async function firstArrival(top: string, work: Work, trunk: string): Promise<Found | undefined> {
  const own = await resolveCommit(top, work.commit);
  if (own && await isAncestor(top, own, trunk)) {
    const { commit, parents } = await bringer(top, own, trunk);
    const isExact = commit === own || parents.includes(own) ||
      await digestOf(top, parents[0]!, commit) === work.change;
    return { commit, isExact };
  }
  const later = await trunkSince(top, work.base, trunk);
  for await (const copy of findCopies(top, work, later)) {
    if (!copy.makesIt) continue;
    if (!own || !await isElsewhere(top, own, copy)) return { commit: copy.to, isExact: true };
  }
  return own ? await byContent(top, { ...work, commit: own }, later) : undefined;
}

/** Whether a copy has the commit's lines in other places than a merge would put them. */
async function isElsewhere(
  top: string,
  commit: string,
  { from, to }: { from: string; to: string },
): Promise<boolean> {
  const merged = await mergedTree(top, from, commit);
  return merged !== undefined && merged !== await treeOf(top, to);
}

/** Work that landed in parts, as a branch on top of another does, once every file is as it left it. */
async function byContent(
  top: string,
  { base, commit }: Work,
  later: readonly CommitChange[],
): Promise<Found | undefined> {
  const wanted = await versionsBetween(top, base, commit);
  for (const { last, total } of growingRuns(wanted.length > 0 ? later : [])) {
    if (!wanted.every((version) => total.get(version) === 1)) continue;
    const isExact = newVersions(last.change).every((version) => wanted.includes(version));
    return { commit: last.commit, isExact };
  }
  return undefined;
}

/** The first commit of the trunk's own line that has this one. */
async function bringer(
  top: string,
  commit: string,
  trunk: string,
): Promise<Pick<CommitChange, "commit" | "parents">> {
  const revisions = [`${commit}..${trunk}`];
  const [line, descendants] = await Promise.all([
    findCommits(top, { revisions, only: "firstParents" }),
    findCommits(top, { revisions, only: "descendants" }),
  ]);
  const ids = new Set(descendants.map(({ id }) => id));
  const first = line.findLast(({ id }) => ids.has(id));
  return !first || first.parents[0] === commit
    ? { commit, parents: [] }
    : { commit: first.id, parents: first.parents };
}

/** The trunk's own line, oldest first. It is empty in a clone that lacks the base. */
function trunkSince(top: string, base: string, trunk: string): Promise<CommitChange[]> {
  return readChanges(top, { revisions: [`${base}..${trunk}`], only: "firstParents" }, "versions");
}
