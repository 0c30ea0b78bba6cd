/** Chooses changes from the folder's history, and plans the write that takes them back. */
import { StepwellError } from "../base/error.ts";
import { plural } from "../base/words.ts";
import { absolutePath, host } from "../host/mod.ts";
import { readText } from "../host/text_file.ts";
import type { FileChange } from "../markdown/edit.ts";
import { combined } from "../markdown/rebase.ts";
import { refuseConflicts } from "../plan/edit/revision.ts";
import { isPlanFile } from "../plan/format/paths.ts";
import type { Plan } from "../plan/plan.ts";
import { undoChange } from "../plan/undo/undo_change.ts";
import {
  historyEntries,
  type JournalRecord,
  type PastChange,
  pastChanges,
  recordedChange,
} from "../store/journal/history.ts";
import { settle } from "../store/journal/transaction.ts";
import { ownWriter } from "../store/journal/writer.ts";
import { readPlan } from "../store/plan/load.ts";
import type { Caller } from "./caller.ts";
import { guardRestored } from "./proof_gate.ts";
import type { FilesPlanner, PlannedFiles } from "./write_files.ts";

interface UndoRequest {
  /** How many of the latest changes to take back. */
  steps?: number;
  /** The one entry to take back instead. */
  entry?: number;
  dryRun?: boolean;
}

type UndoneChange = Pick<JournalRecord, "entry" | "at" | "summary">;

export interface UndoFacts {
  /** The changes that it takes back, newest first. */
  undone: UndoneChange[];
}

/** Files are dated by a coarser clock than records are. */
const FILE_CLOCK_LAG_MS = 20;

export async function undoPlanner(
  request: UndoRequest,
  caller: Caller,
): Promise<FilesPlanner<UndoFacts>> {
  await settle(caller.planRoot);
  // Taking the lock would create the local folder.
  if (historyEntries(caller.planRoot).length === 0) throw nothingToUndo("the history is empty");
  const plan = () => planUndo(request, caller);
  // Even a preview takes the lock, to see the history and the files at one moment.
  return {
    root: "planRoot",
    plan: request.dryRun === false ? plan : () => caller.store.transact(plan),
  };
}

async function planUndo(request: UndoRequest, caller: Caller): Promise<PlannedFiles<UndoFacts>> {
  const { planRoot } = caller;
  const records = request.entry === undefined
    ? lastRecords(planRoot, request)
    : [recordOf(planRoot, request.entry)];
  const plan = readPlan(planRoot, { lenient: true });
  refuseConflicts(plan);
  const summary = `undo ${records[0]!.summary}` +
    (records.length > 1 ? ` and ${plural(records.length - 1, "earlier change")}` : "");
  const changes = changesUndoing(records, { planRoot, plan })
    .map((change) => ({ ...change, description: summary }));
  await guardRestored(plan, plan.with(changes.filter(({ path }) => isPlanFile(path))), caller);
  return {
    changes,
    facts: { undone: records.map(({ entry, at, summary }) => ({ entry, at, summary })) },
    summary,
    outcomes: records.map((record) => `Undid ${entryName(record)}`),
    undoes: records.map(({ entry }) => entry),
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
      throw new StepwellError(
        "UNDO_CONFLICT",
        `cannot undo ${entryName(record)}: ${step.obstacle}`,
        {
          hint: "Nothing was written. Take the later edit back first, or edit the file by hand. " +
            "`stepwell history` lists other changes, for `stepwell undo --entry N`.",
          data: { entry: record.entry },
        },
      );
    }
    plan = step.plan;
    changes.push(...step.changes);
  }
  return combined(changes);
}

/** The caller's newest changes that stand and are no undos themselves. */
function lastRecords(planRoot: string, { steps: count = 1 }: UndoRequest): JournalRecord[] {
  const writer = ownWriter();
  const records: JournalRecord[] = [];
  let others: JournalRecord | undefined;
  for (const past of pastChanges(planRoot)) {
    if (past.undoneBy !== undefined || past.record?.undoes) continue;
    const record = intact(past);
    if (record.writer !== writer) others ??= record;
    else if (records.push(record) === count) return records;
  }
  if (others) {
    const message = `cannot undo ${plural(count, "change")}: you have ${records.length} left`;
    throw new StepwellError("NOTHING_TO_UNDO", message, {
      hint: `To take back someone else's change, give its \`entry\`. The last is ${
        entryName(others)
      }.`,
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

export function entryName({ entry, summary }: UndoneChange): string {
  return `entry ${entry} (${summary})`;
}
