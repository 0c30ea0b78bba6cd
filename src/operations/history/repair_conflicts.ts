/** Settles, by item, the conflicts that git has left in the plan's files. */
import { StepwellError } from "../../base/error.ts";
import { commitPlan } from "../../reconcile/commit_plan.ts";
import { markSettled } from "../../git/merging.ts";
import { findStoppedMerge, type StoppedInGit } from "../../reconcile/stopped_merge.ts";
import { workingSnapshot } from "../../reconcile/snapshots.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import { changesBetween, type MergeAction, MergeFinisher } from "../../plan/merge/finish_merge.ts";
import { planOf, type Snapshot } from "../../plan/merge/plan_merge.ts";
import { idSettledByHand, settleFiles } from "../../plan/merge/settle_files.ts";
import { SIDES } from "../../plan/merge/three_way.ts";
import { findItem, type Plan } from "../../plan/plan.ts";
import { requirePlanId } from "../../project/plan_id.ts";
import { type Commit, transact } from "../../store/journal/transaction.ts";
import { loadPlan, readPlan } from "../../store/plan/load.ts";
import { shownPath } from "../context.ts";
import type { Context } from "../operation.ts";
import { previewOfFiles } from "../preview.ts";
import { plural } from "../style.ts";
import type { Applied, WriteInput, WriteResult } from "../writing.ts";
import type { Repaired } from "./repair_planner.ts";

interface Settled extends Repaired {
  /** The files that have no conflict left. */
  cleanPaths: string[];
  stopped: StoppedInGit;
}

/** A repair, and its preview or what was written. */
export interface RepairOutcome {
  repaired: Repaired;
  write: WriteResult;
}

/** Gives nothing if git has no conflicts to tell of. */
export async function repairConflicts(
  input: WriteInput,
  context: Context,
): Promise<RepairOutcome | undefined> {
  const { planRoot } = context;
  if (input.dryRun === false) {
    return await transact(planRoot, (commit) => apply(input, context, commit));
  }
  const repaired = await settleStopped(await loadPlan(planRoot), context);
  return repaired && {
    repaired,
    write: await previewOfFiles(repaired.changes, input, context),
  };
}

async function apply(
  input: WriteInput,
  context: Context,
  commit: Commit,
): Promise<RepairOutcome | undefined> {
  const { planRoot } = context;
  const repaired = await settleStopped(readPlan(planRoot), context);
  if (!repaired) return undefined;
  const { changes, cleanPaths, skipped, stopped: { unmerged, conclusion } } = repaired;
  if (input.planId) await requirePlanId(changes, input.planId);
  const summary = "repair: settle a merge";
  const entry = commit(changes, { summary });
  const paths = changes.map(({ path }) => path);
  if (conclusion || unmerged.length > 0) {
    await markSettled(
      planRoot,
      cleanPaths.filter((path) => paths.includes(path) || unmerged.includes(path)),
    );
  }
  const written = paths.map((path) => shownPath(context, path));
  const write: Applied = {
    applied: true,
    written,
    verification: { ok: true, messages: [] },
    entry,
  };
  if (skipped.length > 0) return { repaired, write };
  if (conclusion) {
    write.warnings = [`The plan's files are staged. Conclude with \`${conclusion}\`.`];
  }
  if (input.commit) {
    const message = input.commitMessage?.trim() || `docs(backlog): ${summary}`;
    write.commit = await commitPlan(planRoot, { message, paths });
  }
  return { repaired, write };
}

async function settleStopped(plan: Plan, { planRoot, now }: Context): Promise<Settled | undefined> {
  const stopped = await findStoppedMerge(planRoot);
  const settled = stopped && settle(workingSnapshot(planRoot, plan), stopped, now());
  // What looked like markers may be text that an item quotes.
  return settled?.changes.length || settled?.skipped.length ? settled : undefined;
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
    stopped,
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
