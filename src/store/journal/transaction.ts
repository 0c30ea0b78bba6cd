import { join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { explainError } from "../../host/explain_error.ts";
import { absolutePath, host } from "../../host/mod.ts";
import type { FileChange } from "../../markdown/edit.ts";
import { ensureLocalFolder, JOURNAL, worktreesFolder } from "../local_folder.ts";
import { sharedPlanOf } from "../sharing.ts";
import { abandonedDrafts, commitChanges, type RecordFacts } from "./journal.ts";
import { type LockOptions, withLock } from "./lock.ts";

/** Writes all of `changes` or none, and gives their entry in the history, if anything changed. */
export type Commit = (changes: readonly FileChange[], facts: RecordFacts) => number | undefined;

/**
 * The one way to change a project. `action` runs under the lock, after whatever a killed writer
 * left has been settled; it reads, decides, and calls `commit`.
 */
export function transact<T>(
  root: string,
  action: (commit: Commit) => T | Promise<T>,
  options?: LockOptions,
): Promise<T> {
  const home = journalHome(root);
  if (home === root) return transactHere(root, action, options);
  host.makeFolder(home);
  const placed = (change: FileChange) => ({ ...change, path: absolutePath(change.path, root) });
  return transactHere(
    home,
    (commit) => action((changes, facts) => commit(changes.map(placed), facts)),
    options,
  );
}

/** `transact` with the lock, the journal and the history of this very folder. */
export function transactHere<T>(
  root: string,
  action: (commit: Commit) => T | Promise<T>,
  options?: LockOptions,
): Promise<T> {
  const underOwnLock = () =>
    withLock(join(ensureLocalFolder(root), "lock"), async (confirmLock) => {
      if (host.stat(join(root, JOURNAL)) || abandonedDrafts(root).length > 0) {
        (await import("./recovery.ts")).recover(root, confirmLock);
      }
      let written: string | undefined;
      try {
        return await action((changes, facts) => {
          const effective = changes.filter((change) => change.before !== change.after);
          // Changes that cancel out must still count as undone.
          if (effective.length === 0 && !facts.undoes) return undefined;
          const entry = commitChanges(root, effective, { ...facts, confirmLock });
          written = facts.summary;
          return entry;
        });
      } catch (error) {
        throw written === undefined || error instanceof StepwellError
          ? error
          : failedAfterWrite(written, error);
      }
    }, options);

  // IDs and claims depend on the other worktrees, so their writers take turns too.
  const common = worktreesFolder(root);
  return common ? withLock(join(common, "lock"), underOwnLock, options) : underOwnLock();
}

/** Waits for a write in progress, or settles an interrupted one. Otherwise it creates nothing. */
export async function settle(root: string): Promise<void> {
  if (host.stat(join(journalHome(root), JOURNAL))) await transact(root, () => {});
}

/** A project has one lock and one history, so that a flow and its plan change as one. */
function journalHome(root: string): string {
  return sharedPlanOf(root)?.folder ?? root;
}

/** A plain error would invite the caller to make the change twice. */
function failedAfterWrite(summary: string, error: unknown): StepwellError {
  const message = `"${summary}" is written, but a later step failed: ${
    explainError(error).message
  }`;
  return new StepwellError("WRITE_UNFINISHED", message, {
    hint: "Do not repeat it. `stepwell validate` checks the files.",
  });
}
