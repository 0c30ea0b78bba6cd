/** What a merge or a cherry-pick has made wrong in a plan that looks sound. Only history tells. */
import { quote } from "../base/error.ts";
import { commonCommits, findCommits } from "../git/history.ts";
import { lineAt } from "../markdown/outline.ts";
import { Source } from "../markdown/source.ts";
import { PLAN_PLACES } from "../plan/format/paths.ts";
import { type Fault, MergeFinisher } from "../plan/merge/finish_merge.ts";
import { mergeByLine } from "../plan/merge/merged_text.ts";
import { type Mixup, mixupsOf } from "../plan/merge/mixups.ts";
import { PlanMerge, type Snapshot, textsIn } from "../plan/merge/plan_merge.ts";
import { renameIds } from "../plan/merge/rename_ids.ts";
import { hasRepeatedIds } from "../plan/merge/renumbering.ts";
import { withLineEndsOf } from "../plan/merge/settle_files.ts";
import { updater } from "../plan/merge/stale_files.ts";
import { SIDES, winner } from "../plan/merge/three_way.ts";
import type { Plan } from "../plan/plan.ts";
import { type Parents, pickOf, prepareMerge } from "./prepare_merge.ts";
import { type PastMerge, type RiskyJoins, stayedBehind } from "./recent_merges.ts";
import { readIfThere, readSnapshot, workingSnapshot } from "./snapshots.ts";

/** A merge or a cherry-pick, read. */
interface Join extends PastMerge {
  merge: PlanMerge;
  /** In a cherry-pick, the plan before the original. */
  pickedFrom?: Snapshot;
}

/** For `validate`. It writes nothing. */
export async function faultsAfter(root: string, risky: RiskyJoins, plan: Plan): Promise<Fault[]> {
  const finisher = new MergeFinisher(workingSnapshot(root, plan));
  const joins = await readJoins(root, risky);
  await restoreUndone(root, joins, finisher);
  await correctMixups(root, joins, finisher);
  return finisher.faults;
}

export async function readJoins(root: string, { merges, picks }: RiskyJoins): Promise<Join[]> {
  const joins = await Promise.all([
    ...merges.map(async (past) => ({ ...past, merge: await prepareMerge(root, past) })),
    ...picks.map(async (past) => ({
      ...past,
      merge: await prepareMerge(root, { ...pickOf(past.theirs), ours: past.ours }),
      pickedFrom: await readIfThere(root, `${past.theirs}^`),
    })),
  ]);
  // A shallow clone may lack the commit where the sides parted.
  return joins.filter(({ merge }) => merge.snapshots.base.size > 0);
}

/** Brings back what branches did after their squash, where a merge has undone it. */
export async function restoreUndone(
  root: string,
  joins: readonly Join[],
  finisher: MergeFinisher,
): Promise<void> {
  for (const join of joins.filter(({ pickedFrom }) => !pickedFrom)) {
    const redo = await redoAfterSquash(root, join, join.merge);
    const files = redo?.(finisher.files);
    if (!files?.size || await wasRightSince(root, join, (then) => redo!(then).size === 0)) continue;
    finisher.redo(files, `${nameOf(join)} undid what a branch did after it was squashed`);
  }
}

/**
 * Gives the files in which a later plan would differ, had git merged from the commit that was
 * squashed. There are none if someone has edited the same things since.
 */
type Redo = (files: Snapshot) => Map<string, string>;

/**
 * After a squash, git merges from too early a base, and so undoes what the branch did since. Gives
 * nothing if there was no squash, or if the sides conflict even so.
 */
async function redoAfterSquash(
  root: string,
  { ours, theirs }: Parents,
  merge: PlanMerge,
): Promise<Redo | undefined> {
  const [ancestor, second] = await commonCommits(root, ours, theirs);
  if (!ancestor || second) return undefined;
  const base = await readSnapshot(root, ancestor);
  const { paths, snapshots } = merge;
  if (paths.every((path) => base.get(path) === snapshots.base.get(path))) return undefined;
  if (paths.some((path) => merge.file(path).conflicts > 0)) return undefined;
  const updates = paths.flatMap((path) => {
    const [before, after] = [leftByGit(path, { ...snapshots, base }), merge.file(path).text];
    if (before === undefined || before === after || after === "") return [];
    return { path, update: updater(path, { before, after }, merge.origin) };
  });
  return (files) => {
    const redone = new Map<string, string>();
    for (const { path, update } of updates) {
      const here = files.get(path) ?? "";
      const text = update(here);
      if (text === undefined) return new Map();
      if (withLineEndsOf(here, text) !== here) redone.set(path, withLineEndsOf(here, text));
    }
    return redone;
  };
}

/** Where the lines conflict, whoever settled them is taken to have merged by item. */
function leftByGit(path: string, versions: PlanMerge["snapshots"]): string | undefined {
  const texts = textsIn(versions, path);
  const side = winner(texts);
  if (side) return texts[side];
  const byLine = mergeByLine(path, texts);
  const { text, conflicts } = byLine.conflicts === 0
    ? byLine
    : new PlanMerge(versions, { keeper: "ours" }).file(path);
  return conflicts === 0 ? text : undefined;
}

/** Corrects the IDs that have come to mean another item, or names their lines. */
export async function correctMixups(
  root: string,
  joins: readonly Join[],
  finisher: MergeFinisher,
): Promise<void> {
  // With two items under one ID, the remedies have yet to say which is which.
  if (hasRepeatedIds(finisher.plan)) return;
  for (const join of joins) {
    const { merge, pickedFrom } = join;
    const versions = { ...merge.snapshots, base: pickedFrom ?? merge.snapshots.base };
    const mixups = (pickedFrom ? ["theirs" as const] : SIDES)
      .flatMap((side) => mixupsOf(merge, { side, versions, present: finisher.plan }));
    for (const mixup of mixups) {
      for (const path of finisher.files.keys()) {
        await correct(root, { join, mixup, path }, finisher);
      }
    }
  }
}

async function correct(
  root: string,
  { join, mixup, path }: { join: Join; mixup: Mixup; path: string },
  finisher: MergeFinisher,
): Promise<void> {
  const { id, meant, rightId } = mixup;
  const startsIn = (files: Snapshot) =>
    Object.values(mixup.linesIn(path, files.get(path) ?? "")).flat();
  const text = finisher.files.get(path)!;
  const { citing, misplaced } = mixup.linesIn(path, text);
  const start = misplaced[0] ?? citing[0];
  if (start === undefined) return;
  // An item that came along and is gone was retitled, or given up for the other.
  if (!rightId && !(join.pickedFrom && await stayedBehind(root, join, meant.title))) return;
  if (await wasRightSince(root, join, (then) => startsIn(then).length === 0)) return;
  const fault = {
    file: path,
    line: new Source(text).lineNumberAt(start),
    message: `${path} has ${quote(lineAt(text, start))} from ${nameOf(join)}, ` +
      `where ${id} was ${quote(meant.title)}`,
  };
  if (!rightId || misplaced.length > 0) {
    const remedy = misplaced.length > 0 ? "take the line out" : "correct the ID";
    return finisher.leave(fault, `here it is another item, so ${remedy}`);
  }
  const renames = new Map([[id, rightId]]);
  const update = (text: string) =>
    renameIds({ path: "", text, only: new Set(citing) }, renames, join.merge.plans.base);
  finisher.faults.push(fault);
  finisher.renumber({ path, renames, update });
}

/** Whether a commit from the join on has had it right. If so, today's text was meant that way. */
export async function wasRightSince(
  root: string,
  { result }: Pick<PastMerge, "result">,
  isRight: (files: Snapshot) => boolean,
): Promise<boolean> {
  if (!result) return false;
  const revisions = [`${result}..HEAD`];
  const later = await findCommits(root, { revisions, only: "descendants", paths: PLAN_PLACES });
  for (const commit of [result, ...later.map(({ id }) => id).reverse()]) {
    if (isRight(await readSnapshot(root, commit))) return true;
  }
  return false;
}

function nameOf({ result, theirs, pickedFrom }: Join): string {
  if (pickedFrom) return `the cherry-picked ${theirs.slice(0, 7)}`;
  return result ? `the merge ${result.slice(0, 7)}` : "the merge under way";
}
