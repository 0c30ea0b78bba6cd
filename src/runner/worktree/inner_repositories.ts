/** A commit holds no file of a repository within the worktree, so those are kept as folders. */
import { basename, dirname, join } from "pathe";
import { differingFiles, hasOwnObjects } from "../../git/checkout.ts";
import { changesBetween, SUBMODULE } from "../../git/commits.ts";
import type { Part } from "../../git/whole_tree.ts";
import { realPath } from "../../host/links.ts";
import { host, nativePath } from "../../host/mod.ts";
import { removeAll } from "../../workspace/files.ts";
import type { Task } from "../task/task.ts";

/** The files that were added, changed or deleted in submodules, from the worktree's top. */
export async function editsInSubmodules(
  { worktree, job }: Task,
  submodules: readonly Part[] = job.submodules ?? [],
): Promise<string[]> {
  const present = submodules.filter(({ prefix }) => isFolderIn(worktree.top, prefix.slice(0, -1)));
  const edits = present.map(async ({ prefix, ...source }) => {
    const index = `${worktree.gitFolder}/index.stepwell-${crypto.randomUUID()}`;
    const paths = await differingFiles({ ...source, folder: join(worktree.top, prefix), index });
    return paths.map((path) => prefix + path);
  });
  return (await Promise.all(edits)).flat().filter((path) => !job.localPaths?.includes(path));
}

/** Moves out those that hold work. `commit` has the rest of the worktree's files. */
export async function setRepositoriesAside(task: Task, commit: string): Promise<void> {
  const { worktree: { top }, job: { id, base, submodules = [] }, run } = task;
  const [changes, edits] = await Promise.all([
    changesBetween(run.folder.repository.top, base!, commit),
    editsInSubmodules(task),
  ]);
  const added = changes.filter(({ path, after }) =>
    after?.mode === SUBMODULE && !submodules.some(({ prefix }) => prefix === `${path}/`)
  );
  const edited = submodules.filter(({ prefix }) =>
    edits.some((path) => path.startsWith(prefix)) || hasOwnObjects(join(top, prefix))
  );
  const paths = [
    ...added.map(({ path }) => path),
    ...edited.map(({ prefix }) => prefix.slice(0, -1)),
  ];
  for (const path of paths) {
    if (!isFolderIn(top, path) || host.readFolder(join(top, path)).length === 0) continue;
    const place = join(dirname(top), `${id}-${basename(path)}-${crypto.randomUUID().slice(0, 6)}`);
    task.update(
      { keptRepositories: [...task.job.keptRepositories ?? [], { path, place }] },
      `its work in ${path} is kept in ${nativePath(place)}`,
    );
    host.rename(join(top, path), place);
  }
}

/** Puts them back for the agent that carries on. */
export function restoreRepositories(task: Task): void {
  const { worktree: { top }, job: { keptRepositories } } = task;
  if (!keptRepositories) return;
  for (const { path, place } of keptRepositories) {
    const isWanted = isFolderIn(top, path) &&
      keptRepositories.findLast((kept) => kept.path === path)!.place === place;
    if (!isWanted || !host.stat(place)) continue;
    removeAll(join(top, path));
    host.rename(place, join(top, path));
  }
  task.update({ keptRepositories: keptRepositories.filter(({ place }) => host.stat(place)) });
}

/** A link would lead to files that are not the agent's. */
function isFolderIn(top: string, path: string): boolean {
  const folder = join(top, path);
  return host.stat(folder)?.kind === "folder" && realPath(folder) === folder;
}
