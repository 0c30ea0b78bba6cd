/** Finds and settles the merge, rebase or cherry-pick that has left conflict markers in the plan. */
import { StepwellError } from "../base/error.ts";
import { plural } from "../base/words.ts";
import { textAt } from "../git/commits.ts";
import { markerStyle, unmergedPaths } from "../git/merging.ts";
import { readRebase } from "../git/rebases.ts";
import { resolveCommit } from "../git/run.ts";
import { BACKLOG, isMergedFile } from "../plan/format/paths.ts";
import { MergeFinisher, type Repaired } from "../plan/merge/finish_merge.ts";
import { planOf, type Snapshot } from "../plan/merge/plan_merge.ts";
import { idSettledByHand, settleFiles, type StoppedMerge } from "../plan/merge/settle_files.ts";
import { SIDES } from "../plan/merge/three_way.ts";
import { findItem, type Plan } from "../plan/plan.ts";
import type { Mend } from "../plan/validate/codes.ts";
import { conflictMarkers } from "../plan/validate/damage.ts";
import { type Parents, pickOf, prepareVersions, rebaseOf, revertOf } from "./prepare_merge.ts";
import { recentMerges } from "./recent_merges.ts";
import { commitWith } from "./running_merge.ts";
import { readIfThere, readSnapshot } from "./snapshots.ts";

export interface StoppedInGit extends StoppedMerge {
  /** The plan's files that git holds for unmerged. */
  unmerged: string[];
  /** The command that concludes it, if one is needed. */
  conclusion?: string;
}

export interface Settled extends Repaired {
  /** The files that have no conflict left. */
  cleanPaths: string[];
}

interface Candidate {
  parents: Parents;
  /** The commit that has the markers, if they were committed. */
  result?: string;
  conclusion?: string;
}

export async function findStoppedMerge(root: string): Promise<StoppedInGit | undefined> {
  const unmerged = (await unmergedPaths(root)).filter(isMergedFile);
  const [base, theirs] = await Promise.all([1, 3].map((stage) => readStage(root, unmerged, stage)));
  for await (const { parents, result, conclusion } of candidates(root, theirs!)) {
    const source = await readSnapshot(root, parents.applies?.to ?? parents.theirs);
    // A merge or a rebase may have stopped at a stash that it applies on its way.
    if ([...theirs!].some(([path, text]) => source.get(path) !== text)) continue;
    const { merge, versions } = await prepareVersions(root, parents);
    if (parents.applies) versions.base = new Map([...versions.base, ...base!]);
    const leftByGit = [await readIfThere(root, result ?? "AUTO_MERGE")];
    const markers = await markerStyle(root, unmerged[0] ?? BACKLOG);
    return { merge, versions, leftByGit, markers, unmerged, conclusion };
  }
  return undefined;
}

/** Settles by item the conflicts that git has left in the working files. */
export function settleStopped(working: Snapshot, stopped: StoppedInGit, now: Date): Settled {
  const id = idSettledByHand(working, stopped);
  if (id) {
    const message = `both sides gave out ${id}, and one was edited since`;
    throw new StepwellError("CONFLICT_MARKER", message, {
      hint: "Settle the rest by hand, or abort in git and start again.",
    });
  }
  const files = settleFiles(working, stopped);
  const finisher = new MergeFinisher(
    new Map(Array.from(files, ([path, { text }]) => [path, text])),
  );
  const code = "MERGE_CONFLICT";
  const open = [...files].filter(([, { conflicts }]) => conflicts > 0);
  if (open.length === 0) finisher.combineEndings(stopped.merge, now);
  const merged = [...files].filter(([path, { text }]) => text !== working.get(path))
    .map(([file]) => ({ code, file, target: file, description: `merge ${file} by item` } as const));
  const left = open.map(([file, { conflicts }]) => ({
    code,
    file,
    reason: `${file} has ${plural(conflicts, "conflict")} that only you can settle. ` +
      "Keep the text you want, delete the marker lines, and `git add` the file.",
  } as const));
  return {
    ...finisher.repairOf(working),
    actions: [
      ...merged,
      ...renumberings(planOf(working), finisher.plan, stopped),
      ...finisher.actions,
    ],
    skipped: [...left, ...finisher.skipped],
    cleanPaths: [...finisher.files.keys()].filter((path) => !files.get(path)?.conflicts),
  };
}

function renumberings(old: Plan, plan: Plan, { merge }: StoppedInGit): Mend[] {
  return SIDES.flatMap((side) => [...merge.renames[side]]).flatMap(([from, to]) => {
    const item = old.knows(to) ? undefined : findItem(plan, to);
    if (!item) return [];
    const description = `renumber ${from} (${item.title}) to ${to}`;
    return { code: "MERGE_RENUMBERED", file: BACKLOG, target: to, description };
  });
}

async function* candidates(root: string, theirs: Snapshot): AsyncGenerator<Candidate> {
  const merges = (await recentMerges(root)).reverse();
  if (merges[0] && !merges[0].result) yield { parents: merges[0], conclusion: "git commit" };
  const rebase = await readRebase(root);
  if (rebase) yield { parents: rebaseOf(rebase), conclusion: "git rebase --continue" };
  const picked = await resolveCommit(root, "CHERRY_PICK_HEAD");
  if (picked) yield { parents: await pick(root, picked), conclusion: "git cherry-pick --continue" };
  const reverted = await resolveCommit(root, "REVERT_HEAD");
  if (reverted) yield { parents: revertOf(reverted), conclusion: "git revert --continue" };
  const [[path, text] = []] = theirs;
  const stashed = path && await commitWith(root, { path, text: text! });
  if (stashed) yield { parents: await pick(root, stashed) };
  for (const parents of theirs.size === 0 ? merges : []) {
    const { result } = parents;
    if (result && conflictMarkers(planOf(await readSnapshot(root, result))).length > 0) {
      yield { parents, result };
    }
  }
}

async function pick(root: string, commit: string): Promise<Parents> {
  const before = planOf(await readIfThere(root, `${commit}^`));
  return pickOf(commit, (id) => before.knows(id));
}

async function readStage(root: string, paths: string[], stage: number): Promise<Snapshot> {
  const texts = await Promise.all(paths.map((path) => textAt(root, `:${stage}`, path)));
  return new Map(paths.flatMap((path, at) => texts[at] === undefined ? [] : [[path, texts[at]]]));
}
