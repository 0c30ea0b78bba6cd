import { StepwellError, usageError } from "../../base/error.ts";
import { absolutePath, host } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import type { FileChange } from "../../markdown/edit.ts";
import { combined } from "../../markdown/rebase.ts";
import { refuseConflicts } from "../../plan/edit/revision.ts";
import { isPlanFile } from "../../plan/format/paths.ts";
import type { Plan } from "../../plan/plan.ts";
import { undoChange } from "../../plan/undo/undo_change.ts";
import { requirePlanId } from "../../project/plan_id.ts";
import { guardRestored } from "../../project/proof_gate.ts";
import {
  historyEntries,
  type JournalRecord,
  type PastChange,
  pastChanges,
  recordedChange,
} from "../../store/journal/history.ts";
import { entriesWrittenHere, settle } from "../../store/journal/transaction.ts";
import { readPlan } from "../../store/plan/load.ts";
import type { PlanCommit } from "../../store/plan/store.ts";
import { shownPath } from "../context.ts";
import { type Context, defineOperation } from "../operation.ts";
import { type InputOf, integer, optional } from "../params.ts";
import { previewOfFiles } from "../preview.ts";
import { plural } from "../style.ts";
import { renderWrite, writeFailure } from "../write_view.ts";
import { unsentWarning, type WriteResult } from "../writing.ts";
import { leanWriteParams } from "./lean_params.ts";

/** The preview or the outcome of an undo. */
export type UndoResult = WriteResult<{
  /** The changes that it takes back, newest first. */
  undone: { entry: number; at: string; summary: string }[];
}>;

/** Files are dated by a coarser clock than records are. */
const FILE_CLOCK_LAG_MS = 20;

const params = {
  steps: optional(integer("Writes to undo", { minimum: 1 })),
  entry: optional(integer("Undo only this write", { minimum: 1 })),
  ...leanWriteParams,
};

export const operation = defineOperation({
  summary: "Take back your last change.",
  details:
    "Later edits stay, and repeating it goes further back. It refuses, with the reason, where a later edit " +
    "overlaps the change or builds on it. `stepwell history` lists the entries; to redo, give " +
    "the entry of the undo. An MCP server that has written takes back only its own changes; " +
    "otherwise it is the last change in this folder, whoever made it.",
  examples: [
    "stepwell undo",
    "stepwell undo --steps 3 --apply",
    "stepwell undo --entry 12 --apply",
  ],
  effect: "destroy",
  params,

  async run(input, context): Promise<UndoResult> {
    if (input.steps !== undefined && input.entry !== undefined) {
      throw usageError("steps and entry exclude each other", "Give one of the two.");
    }
    await settle(context.planRoot);
    // Taking the lock would create the local folder.
    if (historyEntries(context.planRoot).length === 0) throw nothingToUndo("the history is empty");
    // Even a preview takes it, to see the history and the files at one moment.
    return await context.store.transact((commit) => undo(input, context, commit));
  },

  failure: writeFailure,
  render: (result: UndoResult, style) =>
    [
      ...result.applied ? [] : [...result.undone.map((past) => `Undo ${named(past)}`), ""],
      renderWrite(result, style),
    ].join("\n"),
});

async function undo(
  input: InputOf<typeof params>,
  context: Context,
  commit: PlanCommit,
): Promise<UndoResult> {
  const { planRoot } = context;
  const records = input.entry === undefined
    ? lastRecords(context, input.steps ?? 1)
    : [recordOf(planRoot, input.entry)];
  const plan = readPlan(planRoot, { lenient: true });
  refuseConflicts(plan);
  const summary = `undo ${records[0]!.summary}` +
    (records.length > 1 ? ` and ${plural(records.length - 1, "earlier change")}` : "");
  const changes = changesUndoing(records, { planRoot, plan })
    .map((change) => ({ ...change, description: summary }));
  const restored = plan.with(changes.filter(({ path }) => isPlanFile(path)));
  await guardRestored(plan, restored, context);
  const undone = records.map(({ entry, at, summary }) => ({ entry, at, summary }));

  if (input.dryRun !== false) {
    return { undone, ...await previewOfFiles(changes, input, context) };
  }
  if (input.planId) await requirePlanId(changes, input.planId);
  const undoes = undone.map(({ entry }) => entry);
  const { entry, isUnsent } = await commit(changes, { summary, undoes });
  return {
    applied: true,
    undone,
    written: changes.map(({ path }) => shownPath(context, path)),
    verification: { ok: true, messages: undone.map((past) => `Undid ${named(past)}`) },
    entry,
    ...isUnsent && { unsent: true, warnings: [unsentWarning()] },
  };
}

/** Takes the records back one after the other, and gives one change for each file. */
function changesUndoing(
  records: readonly JournalRecord[],
  { planRoot, plan }: { planRoot: string; plan: Plan },
): FileChange[] {
  const changes: FileChange[] = [];
  const read = (path: string) => {
    const latest = changes.findLast((change) => change.path === path);
    return latest ? latest.after : readText(absolutePath(path, planRoot));
  };
  for (const record of records) {
    const isNewer = (path: string) =>
      (host.stat(absolutePath(path, planRoot))?.modifiedMs ?? 0) + FILE_CLOCK_LAG_MS >
        Date.parse(record.at);
    const step = undoChange(record.files.map(recordedChange), { plan, read, isNewer });
    if (step.obstacle !== undefined) {
      throw new StepwellError("UNDO_CONFLICT", `cannot undo ${named(record)}: ${step.obstacle}`, {
        hint: "Nothing was written. Take the later edit back first, or edit the file by hand. " +
          "`stepwell history` lists other changes, for `stepwell undo --entry N`.",
        data: { entry: record.entry },
      });
    }
    plan = step.plan;
    changes.push(...step.changes);
  }
  return combined(changes);
}

/** The newest changes that stand and are no undos themselves. */
function lastRecords({ planRoot, undoesOwnWrites }: Context, count: number): JournalRecord[] {
  const own = entriesWrittenHere(planRoot);
  const onlyOwn = undoesOwnWrites && own.size > 0;
  const isOwn = ({ entry, record }: PastChange) =>
    own.has(entry) && (!record || own.get(entry) === record.summary);
  const records: JournalRecord[] = [];
  for (const past of pastChanges(planRoot)) {
    if (past.undoneBy !== undefined || past.record?.undoes) continue;
    if (onlyOwn && !isOwn(past)) continue;
    if (records.push(intact(past)) === count) return records;
  }
  if (onlyOwn) {
    const message = `cannot undo ${
      plural(count, "change")
    }: this server has ${records.length} left`;
    throw new StepwellError("NOTHING_TO_UNDO", message, {
      hint: "To take back someone else's change, give its `entry`; `stepwell history` lists them.",
    });
  }
  if (records.length === 0) throw nothingToUndo("every change in the history is undone");
  const message = `cannot undo ${count} changes: the history has only ${records.length} left`;
  throw new StepwellError("NOTHING_TO_UNDO", message, { hint: "Give fewer steps." });
}

function recordOf(planRoot: string, entry: number): JournalRecord {
  for (const past of pastChanges(planRoot)) {
    if (past.entry !== entry) continue;
    if (past.undoneBy === undefined) return intact(past);
    throw new StepwellError("ALREADY_UNDONE", `entry ${entry} is already undone`, {
      hint: `To redo it, undo entry ${past.undoneBy}.`,
    });
  }
  throw new StepwellError("UNKNOWN_ENTRY", `the history has no entry ${entry}`, {
    hint: "`stepwell history` lists those that are kept; older states are in git.",
  });
}

function intact({ entry, record }: PastChange): JournalRecord {
  if (record) return record;
  throw new StepwellError("UNKNOWN_ENTRY", `cannot undo entry ${entry}: its record is damaged`, {
    hint: "`stepwell history` lists other changes, for `stepwell undo --entry N`.",
  });
}

function nothingToUndo(reason: string): StepwellError {
  return new StepwellError("NOTHING_TO_UNDO", `nothing to undo: ${reason}`, {
    hint: "The history holds what stepwell wrote in this folder; older states are in git.",
  });
}

function named({ entry, summary }: { entry: number; summary: string }): string {
  return `entry ${entry} (${summary})`;
}
