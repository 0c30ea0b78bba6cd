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

/** Prettier reads only the ignore files at the top, but takes its settings from the nearest folder. */
const IGNORE_FILES = { ".gitignore": "*\n", ".prettierrc": '{ "rangeEnd": 0 }\n' };

/** Creates the local folder if need be, and gives its path. */
export function ensureLocalFolder(root: string): string {
  const folder = join(root, LOCAL_FOLDER);
  for (const [name, text] of Object.entries(IGNORE_FILES)) {
    // An empty one is what a kill between creating and writing leaves.
    if (host.stat(join(folder, name))?.size) continue;
    host.makeFolder(folder);
    host.writeFile(join(folder, name), text);
  }
  return folder;
}

/** Holds what the project's worktrees must know of each other. A lone worktree needs none. */
export function worktreesFolder(root: string): string | undefined {
  const repository = findRepository(root);
  return repository && siblingRoots(repository).length > 0 ? sharedFolder(repository) : undefined;
}
