/** Settles, by item, the conflicts that git has left in the plan's files. */
import { StepwellError } from "../../base/error.ts";
import { findStoppedMerge, markSettled, type StoppedInGit } from "../../git/merge_stopped.ts";
import { workingSnapshot } from "../../git/snapshots.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import { changesBetween, type MergeAction, MergeFinisher } from "../../plan/merge/finish_merge.ts";
import { planOf, type Snapshot } from "../../plan/merge/plan_merge.ts";
import { idSettledByHand, settleFiles } from "../../plan/merge/settle_files.ts";
import { SIDES } from "../../plan/merge/three_way.ts";
import { findItem } from "../../plan/plan.ts";
import { planIdOf, requirePlanId } from "../../project/plan_id.ts";
import { transact } from "../../store/journal/transaction.ts";
import { readPlan } from "../../store/plan/load.ts";
import { changesView } from "../changes.ts";
import { shownPath, shownRoot } from "../context.ts";
import type { Context } from "../operation.ts";
import { plural } from "../style.ts";
import type { WriteInput, WriteResult } from "../writing.ts";
import type { Repaired } from "./repair_planner.ts";

interface Settled extends Repaired {
  /** The files that have no conflict left. */
  cleanPaths: string[];
}

/** Gives nothing if git has no conflicts to tell of. */
export function repairConflicts(
  input: WriteInput,
  context: Context,
): Promise<{ repaired: Repaired; write: WriteResult } | undefined> {
  const { planRoot } = context;
  // Even a preview takes the lock, to see git and the files at one moment.
  return transact(planRoot, async (commit) => {
    const stopped = await findStoppedMerge(planRoot);
    const working = workingSnapshot(planRoot, readPlan(planRoot));
    const repaired = stopped && settle(working, stopped, context.now());
    if (!repaired || repaired.changes.length + repaired.skipped.length === 0) return undefined;
    const { changes, cleanPaths, skipped } = repaired;
    if (input.dryRun !== false) {
      const view = changesView(changes, input.detail ?? context.detail, context);
      const planId = await planIdOf(changes);
      const root = shownRoot(context);
      return { repaired, write: { root, dryRun: true, applied: false, planId, ...view } };
    }
    if (input.planId) await requirePlanId(changes, input.planId);
    const entry = commit(changes, { summary: "repair: settle a merge" });
    const paths = changes.map(({ path }) => path);
    const { unmerged, conclusion } = stopped;
    if (conclusion || unmerged.length > 0) {
      const isConcerned = (path: string) => paths.includes(path) || unmerged.includes(path);
      await markSettled(planRoot, cleanPaths.filter(isConcerned));
    }
    const isSettled = conclusion && skipped.length === 0;
    const write = {
      applied: true,
      written: paths.map((path) => shownPath(context, path)),
      verification: { ok: true, messages: [] },
      entry,
      warnings: isSettled
        ? [`The plan's files are staged. Conclude with \`${conclusion}\`.`]
        : undefined,
    } satisfies WriteResult;
    return { repaired, write };
  });
}

function settle(working: Snapshot, stopped: StoppedInGit, now: Date): Settled {
  const id = idSettledByHand(working, stopped);
  if (id) {
    throw new StepwellError(
      "CONFLICT_MARKER",
      `both sides gave out ${id}, and one was edited since`,
      {
        hint: "Settle the rest by hand, or abort in git and start again.",
      },
    );
  }
  const files = settleFiles(working, stopped);
  const finisher = new MergeFinisher(
    new Map(Array.from(files, ([path, { text }]) => [path, text])),
  );
  const code = "MERGE_CONFLICT";
  const open = [...files].filter(([, { conflicts }]) => conflicts > 0);
  if (open.length === 0) {
    finisher.joinArchivedTwice(stopped.merge);
    finisher.archiveFinishedPhases(stopped.merge, now);
  }
  const merged = [...files].filter(([path, { text }]) => text !== working.get(path))
    .map(([file]) => ({ code, file, target: file, description: `merge ${file} by item` } as const));
  const left = open.map(([file, { conflicts }]) => ({
    code,
    file,
    reason: `${file} has ${plural(conflicts, "conflict")} that only you can settle. ` +
      "Keep the text you want, delete the marker lines, and `git add` the file.",
  } as const));
  return {
    actions: [...merged, ...renumberings(working, finisher.files, stopped), ...finisher.actions],
    skipped: [...left, ...finisher.skipped],
    changes: changesBetween(working, finisher.files),
    plan: planOf(finisher.files),
    cleanPaths: [...finisher.files.keys()].filter((path) => !files.get(path)?.conflicts),
  };
}

function renumberings(before: Snapshot, after: Snapshot, { merge }: StoppedInGit): MergeAction[] {
  const [old, plan] = [planOf(before), planOf(after)];
  return SIDES.flatMap((side) => [...merge.renames[side]]).flatMap(([from, to]) => {
    const item = old.knows(to) ? undefined : findItem(plan, to);
    if (!item) return [];
    const description = `renumber ${from} (${item.title}) to ${to}`;
    return { code: "MERGE_RENUMBERED", file: BACKLOG, target: to, description };
  });
}
