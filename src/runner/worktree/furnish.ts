/** What `copy` and `setup` put into a worktree. None of it lands, so no edit to it may count. */
import { cpSync, lstatSync } from "node:fs";
import { join } from "pathe";
import { host, sha256, unlessMissing } from "../../host/mod.ts";
import { LOCAL_FOLDER } from "../../store/local_folder.ts";
import { failureOf, type Task } from "../task/task.ts";
import { apartFrom } from "./files.ts";

/** What tools write whenever they run, and keep up to date by themselves. */
const CACHES = /\/(?:\.cache|\.vite(?:-temp)?|__pycache__|target)$/;

/** Copies the project's local files in, and runs `setup`. Gives why that failed, if it did. */
export async function furnish(task: Task): Promise<string | undefined> {
  const { worktree, run: { settings: { copy, setup }, caller, folder } } = task;
  if (copy.length === 0 && !setup) return undefined;
  for (const path of copy) {
    const [from, to] = [join(caller.codeRoot, path), join(task.root, path)];
    if (host.stat(from)) cpSync(from, to, { recursive: true, force: false, dereference: true });
  }
  const failure = setup && failureOf(await task.execute({ command: setup }));
  task.signal.throwIfAborted();
  // What it did to tracked files, such as a lock file, is not the agent's work.
  await worktree.resetTo(task.job.head!);
  const { paths, folders } = await worktree.untracked();
  const furnishings = apartFrom([join(folder.repository.prefix, LOCAL_FOLDER)], paths);
  const furnishedAs = await fingerprints(task, furnishings);
  task.update({ furnishings, furnishedFolders: folders, furnishedAs });
  return failure && `the setup command ${failure}`;
}

/** Furnishes the worktree afresh if any of that has changed, and gives the paths that had. */
export async function refurnish(task: Task): Promise<string[]> {
  const { worktree, job: { furnishedAs = {}, furnishings = [], furnishedFolders = [] } } = task;
  const now = await fingerprints(task, Object.keys(furnishedAs));
  const changed = Object.keys(now).filter((path) => now[path] !== furnishedAs[path]);
  if (changed.length === 0) return changed;
  task.update({}, `runs copy and setup again, since ${changed[0]} has changed`);
  const { folders } = await worktree.untracked();
  const doomed = [...furnishings, ...furnishedFolders.filter((path) => folders.includes(path))];
  for (const path of doomed) host.remove(join(worktree.top, path));
  const failure = await furnish(task);
  if (failure) task.update({}, failure);
  return changed;
}

async function fingerprints(
  { worktree }: Task,
  paths: readonly string[],
): Promise<Record<string, string>> {
  const entries = paths.map(async (path) => [
    path,
    await sha256(filesAt(join(worktree.top, path)).sort().join("\n")),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

/** A line for each file. It reads none, since installed packages can fill gigabytes. */
function filesAt(path: string): string[] {
  const info = unlessMissing(() => lstatSync(path), undefined);
  if (!info?.isDirectory()) {
    return info ? [`${path} ${info.size} ${info.mtimeMs} ${info.mode}`] : [];
  }
  if (CACHES.test(path)) return [];
  return host.readFolder(path).flatMap(({ name }) => filesAt(`${path}/${name}`));
}
