/** A write of whole files, as in `undo` or `setup`, which needs no planner's check of its edits. */
import type { GitCommit, GitFailure } from "../git/run.ts";
import type { FileChange } from "../markdown/edit.ts";
import { transact } from "../store/journal/transaction.ts";
import type { PlanCommit } from "../store/plan/store.ts";
import type { Caller } from "./caller.ts";
import { requirePlanId } from "./plan_id.ts";
import { overwritten, type Planned, type Write, type WriteRequest } from "./write.ts";

export interface PlannedFiles<Facts> extends Planned<Facts> {
  changes: FileChange[];
  warnings?: string[];
  /** The entries of the history that it takes back. */
  undoes?: number[];
  /** Called once the files are written, while the lock is still held. */
  afterwards?(): Aftermath | void | Promise<Aftermath | void>;
}

export interface Aftermath {
  warnings?: string[];
  commit?: GitCommit | GitFailure;
}

export interface FilesPlanner<Facts> {
  /** The folder from which its paths start. */
  root: "codeRoot" | "planRoot";
  /** For a write, it is called under the lock, and perhaps more than once. */
  plan(): PlannedFiles<Facts> | Promise<PlannedFiles<Facts>>;
}

/** Plans the changes, and with `dryRun: false` makes them. */
export async function writeFiles<Facts>(
  { dryRun, planId }: Pick<WriteRequest, "dryRun" | "planId">,
  caller: Caller,
  { root, plan }: FilesPlanner<Facts>,
): Promise<Write<Facts>> {
  const preview = async () => ({ warnings: [], worktreeWarnings: [], ...await plan() });
  const apply = async (commitChanges: PlanCommit): Promise<Write<Facts>> => {
    const write = await preview();
    const { changes, summary, undoes } = write;
    if (planId) await requirePlanId(changes, planId);
    const { entry, isUnsent } = await commitChanges(changes, { summary, undoes });
    const failures = overwritten(caller[root], changes);
    const { warnings = [], commit }: Aftermath = await write.afterwards?.() ?? {};
    const applied = { entry, failures, commit, unsent: isUnsent ? { provisional: [] } : undefined };
    return { ...write, warnings: [...write.warnings, ...warnings], applied };
  };
  if (dryRun !== false) return await preview();
  if (root === "planRoot") return await caller.store.transact(apply);
  return await transact(
    caller.codeRoot,
    (commit) => apply((...write) => Promise.resolve({ entry: commit(...write) })),
  );
}
