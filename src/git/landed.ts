/** Recognises a branch's work on the trunk, after a merge, a rebase or a squash. */
import type { Landing } from "../plan/item/landing.ts";
import { commonCommit, isAncestor } from "./bare_commits.ts";
import { git, gitLines, gitOutput, resolveCommit } from "./run.ts";
import {
  type Change,
  changeOf,
  entryOf,
  likelyStretches,
  PLAIN,
  type Step,
  stepsAfter,
} from "./trunk_changes.ts";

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
  const [count, change] = await Promise.all([
    gitOutput(top, "rev-list", "--count", `${base}..${commit}`),
    changeOf(top, base, commit),
  ]);
  return change ? { commit, base, count: Number(count), change } : undefined;
}

/** The trunk's commit that brought the work, unless a revert has taken it out again. */
export async function findWork(top: string, work: Work, trunk: string): Promise<Found | undefined> {
  const found = await firstArrival(top, work, trunk);
  if (!found) return undefined;
  const steps = await stepsAfter(top, found.commit, trunk);
  const isGone = await isUndone(top, work, steps) || await isReverted(top, found.commit, trunk);
  return isGone ? undefined : found;
}

/** Whether the trunk has since taken back this commit, or the merge that brought it. */
export async function isReverted(top: string, commit: string, trunk: string): Promise<boolean> {
  const brought = await bringer(top, commit, trunk);
  const steps = await stepsAfter(top, brought.commit, trunk);
  for (const own of steps.length > 0 ? new Set([commit, brought.commit]) : []) {
    const parent = await resolveCommit(top, `${own}^`);
    const change = parent && await changeOf(top, parent, own);
    if (change && await isUndone(top, { change, count: 1 }, steps)) return true;
  }
  return false;
}

/** Whether the steps make the opposite change, and do not make the change again after that. */
async function isUndone(top: string, work: Change, steps: readonly Step[]): Promise<boolean> {
  let undone = false;
  for (const { from, to } of likelyStretches(work, steps)) {
    const change = undone ? await changeOf(top, from, to) : await changeOf(top, to, from);
    if (change === work.change) undone = !undone;
  }
  return undone;
}

async function firstArrival(top: string, work: Work, trunk: string): Promise<Found | undefined> {
  const own = await resolveCommit(top, work.commit);
  if (own && await isAncestor(top, own, trunk)) {
    const { commit, parents } = await bringer(top, own, trunk);
    const isExact = commit === own || parents.includes(own) ||
      await changeOf(top, parents[0]!, commit) === work.change;
    return { commit, isExact };
  }
  const steps = await stepsAfter(top, work.base, trunk);
  for (const stretch of likelyStretches(work, steps)) {
    if (await changeOf(top, stretch.from, stretch.to) !== work.change) continue;
    if (!own || !await isElsewhere(top, own, stretch)) return { commit: stretch.to, isExact: true };
  }
  return own ? await byContent(top, { ...work, commit: own }, steps) : undefined;
}

/**
 * Whether a stretch has the commit's lines in other places than a merge would put them. After a
 * conflict that cannot be told, nor by a git older than 2.38.
 */
async function isElsewhere(
  top: string,
  commit: string,
  { from, to }: { from: string; to: string },
): Promise<boolean> {
  const { code, stdout } = await git(top, "merge-tree", "--write-tree", from, commit);
  return code === 0 && stdout.trim() !== await gitOutput(top, "rev-parse", `${to}^{tree}`);
}

/** Work that landed in parts, as a branch on top of another does, once every file is as it left it. */
async function byContent(
  top: string,
  { base, commit }: Work,
  steps: readonly Step[],
): Promise<Found | undefined> {
  const lines = await gitLines(top, ...PLAIN, "diff-tree", "-r", "--no-renames", base, commit);
  const wanted = new Map(
    lines.flatMap((line) => entryOf(line) ?? []).map(({ path, after }) => [path, after]),
  );
  const missing = new Set(wanted.keys());
  for (const step of wanted.size > 0 ? steps : []) {
    for (const [path, { after }] of step.blobs) {
      if (wanted.get(path) === after) missing.delete(path);
      else if (wanted.has(path)) missing.add(path);
    }
    if (missing.size > 0) continue;
    return {
      commit: step.commit,
      isExact: [...step.blobs.keys()].every((path) => wanted.has(path)),
    };
  }
  return undefined;
}

/** The first commit of the trunk's own line that has this one. */
async function bringer(top: string, commit: string, trunk: string): Promise<Omit<Step, "blobs">> {
  const [line, descendants] = await Promise.all([
    gitLines(top, "rev-list", "--first-parent", "--parents", `${commit}..${trunk}`),
    gitLines(top, "rev-list", "--ancestry-path", `${commit}..${trunk}`).then((ids) => new Set(ids)),
  ]);
  const [first = commit, ...parents] =
    line.map((ids) => ids.split(" ")).findLast(([id]) => descendants.has(id!)) ?? [];
  return parents[0] === commit ? { commit, parents: [] } : { commit: first, parents };
}
