/** A write of whole files, as in `undo` or `setup`, which needs no planner's check of its edits. */
import type { GitCommit, GitFailure } from "../git/run.ts";
import type { FileChange } from "../markdown/edit.ts";
import { transact } from "../store/journal/transaction.ts";
import type { PlanCommit } from "../store/plan/store.ts";
import type { Caller } from "./caller.ts";
import { requirePlanId } from "./plan_id.ts";

export interface PlannedFiles<Facts> {
  changes: FileChange[];
  /** Part of the result, whether it is a preview or applied. */
  facts: Facts;
  /** For the history. */
  summary: string;
  /** What holds afterwards. */
  outcomes: string[];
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

/** With the `planId` of a preview, it refuses changes that differ from that. */
export function applyFiles<Facts>(
  planner: FilesPlanner<Facts>,
  caller: Caller,
  planId: string | undefined,
): Promise<PlannedFiles<Facts> & Awaited<ReturnType<PlanCommit>> & Aftermath> {
  const apply = async (commit: PlanCommit) => {
    const planned = await planner.plan();
    const { changes, summary, undoes } = planned;
    if (planId) await requirePlanId(changes, planId);
    const written = await commit(changes, { summary, undoes });
    return { ...planned, ...written, ...await planned.afterwards?.() ?? {} };
  };
  if (planner.root === "planRoot") return caller.store.transact(apply);
  return transact(
    caller.codeRoot,
    (commit) => apply((...write) => Promise.resolve({ entry: commit(...write) })),
  );
}
