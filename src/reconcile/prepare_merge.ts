/** Sets up the merge of the plans that two commits have. */
import { commonCommits, findCommits, isAncestor } from "../git/history.ts";
import type { Rebase } from "../git/rebases.ts";
import { PLAN_PLACES } from "../plan/format/paths.ts";
import { PlanMerge, type Snapshot } from "../plan/merge/plan_merge.ts";
import type { Precedence } from "../plan/merge/renumbering.ts";
import type { Side, Three } from "../plan/merge/three_way.ts";
import { readIfThere, readSnapshot } from "./snapshots.ts";
import { likelySquashes } from "./squashed_plan.ts";

/** Two commits that are merged. In a rebase, theirs is the branch as it was before. */
export interface Parents extends Partial<Precedence> {
  ours: string;
  theirs: string;
  /** A rebase, a cherry-pick, a revert or a stash brings just the change between these commits. */
  applies?: { from: string; to: string };
}

/** A merge, and the three plans that git merges for it at present. */
export interface MergeOfVersions {
  merge: PlanMerge;
  versions: Three<Snapshot>;
}

/** `replayed` is the commit that a rebase under way has come to. */
export function rebaseOf({ branch, onto, replayed }: Rebase & { replayed?: string }): Parents {
  const applies = replayed ? { from: `${replayed}^`, to: replayed } : undefined;
  return { ours: onto, theirs: branch, keeper: "ours", isRebase: true, applies };
}

/** What an ID means on each side of a cherry-pick follows from where they parted, as in a rebase. */
export function pickOf(commit: string, leavesBehind?: Parents["leavesBehind"]): Parents {
  return { ...rebaseOf({ branch: commit, onto: "HEAD", replayed: commit }), leavesBehind };
}

export function revertOf(commit: string): Parents {
  return { ...pickOf(commit, () => true), applies: { from: commit, to: `${commit}^` } };
}

export async function prepareVersions(root: string, parents: Parents): Promise<MergeOfVersions> {
  const { applies } = parents;
  const merge = await prepareMerge(root, parents);
  if (!applies) return { merge, versions: merge.snapshots };
  const read = (name: string) => readIfThere(root, name);
  const [base, ours, theirs] = await Promise.all([
    read(applies.from),
    read("HEAD"),
    read(applies.to),
  ]);
  return { merge, versions: { base, ours, theirs } };
}

export async function prepareMerge(root: string, parents: Parents): Promise<PlanMerge> {
  const [base, ours, theirs, keeper] = await Promise.all([
    commonAncestor(root, parents),
    readSnapshot(root, parents.ours),
    readSnapshot(root, parents.theirs),
    parents.keeper ?? firstToWrite(root, parents),
  ]);
  return new PlanMerge({ base, ours, theirs }, { ...parents, keeper });
}

/** Where each side has merged the other, there are two ancestors, and their merge stands in. */
async function commonAncestor(root: string, parents: Parents): Promise<Snapshot> {
  const bases = await commonCommits(root, parents.ours, parents.theirs);
  const [ours, theirs] = bases.sort();
  if (!ours) return new Map();
  if (!theirs) return await lastSharedState(root, { ...parents, base: ours });
  const merge = await prepareMerge(root, { ours, theirs });
  return new Map(merge.paths.map((path) => [path, merge.file(path).text]));
}

/** The plan at the base, or at a later commit of one side that a squash has brought to the other. */
async function lastSharedState(
  root: string,
  commits: Parents & { base: string },
): Promise<Snapshot> {
  const [base, squashes] = await Promise.all([
    readSnapshot(root, commits.base),
    likelySquashes(root, commits),
  ]);
  for (const { original, copy } of squashes) {
    if (!await isAncestor(root, commits.base, original)) continue;
    const [ours, theirs] = await Promise.all([
      readSnapshot(root, copy),
      readSnapshot(root, original),
    ]);
    const merge = new PlanMerge({ base, ours, theirs }, { keeper: "ours" });
    if (merge.paths.every((path) => merge.file(path).text === (ours.get(path) ?? ""))) {
      return theirs;
    }
  }
  return base;
}

/** The side that changed the plan first. Both directions of a merge thus give the same IDs. */
async function firstToWrite(root: string, { ours, theirs }: Parents): Promise<Side> {
  const earliest = async (side: string, other: string) => {
    const commits = await findCommits(root, { revisions: [side, `^${other}`], paths: PLAN_PLACES });
    return commits.at(-1)?.time || Infinity;
  };
  const [one, other] = await Promise.all([earliest(ours, theirs), earliest(theirs, ours)]);
  return (one === other ? ours < theirs : one < other) ? "ours" : "theirs";
}
