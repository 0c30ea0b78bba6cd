/** The folders for what stepwell keeps beside a plan, and never commits. */
import { join } from "pathe";
import { findRepository, sharedFolder, siblingRoots } from "../git/repository.ts";
import { host } from "../host/mod.ts";

/** Holds the lock, the journal, the undo history and pipeline runs. It ignores itself in git. */
export const LOCAL_FOLDER = ".stepwell/local";
/** Stands in for a shared plan in the worktree of a confined agent, which reaches no remote. */
export const LENT_PLAN = `${LOCAL_FOLDER}/lent-plan`;
/** Exists only while a write is being put in place. */
export const JOURNAL = `${LOCAL_FOLDER}/journal.json`;

/** Creates the local folder if need be, and gives its path. */
export function ensureLocalFolder(root: string): string {
  const folder = join(root, LOCAL_FOLDER);
  const ignoreFile = join(folder, ".gitignore");
  // An empty one is what a kill between creating and writing leaves.
  if (!host.stat(ignoreFile)?.size) {
    host.makeFolder(folder);
    host.writeFile(ignoreFile, "*\n");
  }
  return folder;
}

/** Holds what the project's worktrees must know of each other. A lone worktree needs none. */
export function worktreesFolder(root: string): string | undefined {
  const repository = findRepository(root);
  return repository && siblingRoots(repository).length > 0 ? sharedFolder(repository) : undefined;
}
