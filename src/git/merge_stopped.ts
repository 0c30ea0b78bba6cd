/** Finds the merge, rebase or cherry-pick that has left conflict markers in the plan. */
import { BACKLOG, EXTRA_FILES, PLAN_PLACES } from "../plan/format/paths.ts";
import { planOf, type Snapshot } from "../plan/merge/plan_merge.ts";
import type { StoppedMerge } from "../plan/merge/settle_files.ts";
import { conflictMarkers } from "../plan/validate/conflict_markers.ts";
import { readRebase } from "./merge_in_progress.ts";
import { applying, commitWith, pickOf, reverting, type Step } from "./merge_picks.ts";
import { recentMerges } from "./merge_recent.ts";
import { markerStyle } from "./merge_settings.ts";
import { git, gitOutput, listedPaths, resolveCommit } from "./run.ts";
import {
  isMergedFile,
  type Parents,
  prepareMerge,
  readBlob,
  readIfThere,
  readSnapshot,
} from "./snapshots.ts";

export interface StoppedInGit extends StoppedMerge {
  /** The plan's files that git holds for unmerged. */
  unmerged: string[];
  /** The command that concludes it, if one is needed. */
  conclusion?: string;
}

interface Candidate {
  parents: Parents;
  /** In all but a merge. */
  step?: Step;
  /** The commit that has the markers, if they were committed. */
  result?: string;
  conclusion?: string;
}

export async function findStoppedMerge(root: string): Promise<StoppedInGit | undefined> {
  const listing = await git(
    root,
    "ls-files",
    "--unmerged",
    "-z",
    "--",
    ...PLAN_PLACES,
    ...EXTRA_FILES,
  );
  const unmerged = [...new Set(listedPaths(listing).map((entry) => entry.split("\t")[1]!))]
    .filter(isMergedFile);
  const [base, theirs] = await Promise.all([1, 3].map((stage) => readStage(root, unmerged, stage)));
  for await (const { parents, step, result, conclusion } of candidates(root, theirs!)) {
    const source = await readSnapshot(root, step?.theirs ?? parents.theirs);
    // A merge or a rebase may have stopped at a stash that it applies on its way.
    if ([...theirs!].some(([path, text]) => source.get(path) !== text)) continue;
    const merge = await prepareMerge(root, parents);
    const versions = !step ? merge.snapshots : {
      base: new Map([...await readIfThere(root, step.base), ...base!]),
      ours: await readSnapshot(root, "HEAD"),
      theirs: source,
    };
    const leftByGit = [await readIfThere(root, result ?? "AUTO_MERGE")];
    const markers = await markerStyle(root, unmerged[0] ?? BACKLOG);
    return { merge, versions, leftByGit, markers, unmerged, conclusion };
  }
  return undefined;
}

/** Tells git that the files are settled. */
export async function markSettled(root: string, paths: readonly string[]): Promise<void> {
  if (paths.length > 0) {
    await gitOutput(root, "--literal-pathspecs", "add", "--force", "--", ...paths);
  }
}

async function* candidates(root: string, theirs: Snapshot): AsyncGenerator<Candidate> {
  const merges = (await recentMerges(root)).reverse();
  if (merges[0] && !merges[0].result) yield { parents: merges[0], conclusion: "git commit" };
  const rebase = await readRebase(root);
  if (rebase) {
    const step = applying(rebase.replayed);
    yield { parents: rebase, step, conclusion: "git rebase --continue" };
  }
  const picked = await resolveCommit(root, "CHERRY_PICK_HEAD");
  if (picked) yield { ...await pick(root, picked), conclusion: "git cherry-pick --continue" };
  const reverted = await resolveCommit(root, "REVERT_HEAD");
  if (reverted) {
    const step = reverting(reverted);
    yield { parents: pickOf(reverted, () => true), step, conclusion: "git revert --continue" };
  }
  const [[path, text] = []] = theirs;
  const stashed = path && await commitWith(root, { path, text: text! });
  if (stashed) yield await pick(root, stashed);
  for (const parents of theirs.size === 0 ? merges : []) {
    const { result } = parents;
    if (result && conflictMarkers(planOf(await readSnapshot(root, result))).length > 0) {
      yield { parents, result };
    }
  }
}

async function pick(root: string, commit: string): Promise<Candidate> {
  const step = applying(commit);
  const before = planOf(await readIfThere(root, step.base));
  return { parents: pickOf(commit, (id) => before.knows(id)), step };
}

async function readStage(root: string, paths: string[], stage: number): Promise<Snapshot> {
  const texts = await Promise.all(paths.map((path) => readBlob(root, `:${stage}:./${path}`)));
  return new Map(paths.flatMap((path, at) => texts[at] === undefined ? [] : [[path, texts[at]]]));
}
