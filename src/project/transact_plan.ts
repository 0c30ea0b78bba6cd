import type { LockOptions } from "../store/journal/lock.ts";
import { transact } from "../store/journal/transaction.ts";
import type { Folders } from "../store/plan/location.ts";
import type { PlanCommit, SharedOptions } from "../store/shared/write.ts";

export type { PlanCommit };

/**
 * `transact` for the plan's own files. A shared plan's changes are pushed, and `action` runs again
 * if another writer came first, so it has no effect but through `commit`.
 */
export async function transactPlan<T>(
  { planRoot, shared }: Folders,
  action: (commit: PlanCommit) => T | Promise<T>,
  options: LockOptions & SharedOptions = {},
): Promise<T> {
  if (shared) {
    return await (await import("../store/shared/write.ts")).transactShared(shared, action, options);
  }
  return await transact(
    planRoot,
    (commit) =>
      action((changes, { needsRemote: _, ...facts }) =>
        Promise.resolve({ entry: commit(changes, facts) })
      ),
    options,
  );
}
