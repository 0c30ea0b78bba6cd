/** Finds what in a job's work a person must see, whatever the checks say. */
import { dirname, isAbsolute, join, relative } from "pathe";
import { blobSizes, readBlobs } from "../../git/blobs.ts";
import { type PathChange, SUBMODULE } from "../../git/commits.ts";
import { hooksFolder, isHookFile } from "../../git/hooks.ts";
import { resolveObject } from "../../git/run.ts";
import { realPath } from "../../host/links.ts";
import { CASES_FOLDER, PIPELINE_FILE } from "../../pipeline/layout.ts";
import { isPlanFile } from "../../plan/format/paths.ts";
import type { Item } from "../../plan/item/item.ts";
import { WORK_FILE } from "../../proof/work_file.ts";
import type { Task } from "../task/task.ts";
import { copiedContentIn } from "./copied_content.ts";
import { editsInSubmodules } from "./inner_repositories.ts";

/** What decides whether work is sound, and where the plan is. No agent may have the last word on it. */
const GUARDED = [PIPELINE_FILE, CASES_FOLDER, WORK_FILE, ".stepwell/config.json"];
const LINK = "120000";
const MAX_MEGABYTES = 10;
/** Gives the folder of installed packages that a path lies in, or is the mark of. */
const PACKAGES =
  /^(?:.*?\/)??(?:(?:node_modules|bower_components|site-packages|vendor\/bundle|\.yarn\/cache)(?=\/)|vendor(?=\/(?:autoload\.php|modules\.txt)$)|[^/]+(?=\/pyvenv\.cfg$))/;

export async function concernAbout(
  task: Task,
  { item, changes, marked }: { item: Item; changes: PathChange[]; marked: string[] },
): Promise<string | undefined> {
  const { job, worktree, root, run } = task;
  const paths = changes.map(({ path }) => relative(root, `${worktree.top}/${path}`));
  const guarded = paths.find((path) =>
    GUARDED.some((name) =>
      `${path}/`.toLowerCase().startsWith(`${name}/`) || name.startsWith(`${path}/`)
    )
  );
  const foreign = changes.find(({ path, before }) => before && isOfAnyProject(path));
  if (guarded ?? foreign) return `it changes ${guarded ?? foreign!.path}`;
  const hooks = await hooksFolder(run.folder.repository);
  const hook = changes.find(({ path }) => isHookFile(path, hooks));
  if (hook) return `it changes the commit hooks in ${hook.path}`;
  if (job.checks?.some((name) => !item.checks.includes(name))) return "its Check was narrowed";
  const submodule = changes.find(({ after }) => after?.mode === SUBMODULE);
  if (submodule) return `${submodule.path} is a repository of its own, whose files would not land`;
  const [edit] = await editsInSubmodules(task);
  if (edit) return `it changes ${edit} in a submodule, and that would not land`;
  if (marked.length > 0) return `it adds conflict markers to ${marked[0]}`;
  const written = changes.filter(({ after }) => after);
  return job.concern ?? await installedPackages(task, written) ?? await linkOut(task, written) ??
    await largeFile(task, written) ?? await copiedContentIn(task, written.map(({ path }) => path));
}

/** A project that commits such a folder already may add to it. */
async function installedPackages(
  { worktree, job }: Task,
  written: readonly PathChange[],
): Promise<string | undefined> {
  for (const folder of new Set(written.flatMap(({ path }) => PACKAGES.exec(path)?.[0] ?? []))) {
    if (await resolveObject(worktree.top, `${job.base}:${folder}`)) continue;
    return `it adds ${folder}, a folder of installed packages`;
  }
  return undefined;
}

async function linkOut(
  { worktree: { top } }: Task,
  written: readonly PathChange[],
): Promise<string | undefined> {
  const links = written.filter(({ after }) => after!.mode === LINK);
  const targets = await readBlobs(top, links.map(({ after }) => after!.blob));
  const isOutside = (path: string) => /^(?:\.\.|\.git)(?:\/|$)/.test(path);
  // A link that looks harmless may lead out through another.
  const link = links.find(({ path }, at) =>
    isAbsolute(targets[at]!) || isOutside(join(dirname(path), targets[at]!)) ||
    isOutside(relative(top, realPath(join(top, path))))
  );
  return link && `${link.path} is a link that leads out of the repository`;
}

/** It goes by what git stores, so a file in Git LFS is small. One that was large before may stay so. */
async function largeFile(
  { worktree: { top } }: Task,
  written: readonly PathChange[],
): Promise<string | undefined> {
  const megabytes = async (blobs: string[]) =>
    (await blobSizes(top, blobs)).map((size) => size / 1e6);
  const sizes = await megabytes(written.map(({ after }) => after!.blob));
  for (const [at, { path, before }] of written.entries()) {
    if (sizes[at]! <= MAX_MEGABYTES) continue;
    const [earlier = 0] = await megabytes(before ? [before.blob] : []);
    if (earlier <= MAX_MEGABYTES) return `${path} is very large, with ${Math.round(sizes[at]!)} MB`;
  }
  return undefined;
}

/** A repository may hold other projects, each with its own plan and checks. */
function isOfAnyProject(path: string): boolean {
  if (/(?:^|\/)_*(?:tests?|fixtures?|testdata)_*\//.test(path)) return false;
  const ends = path.split("/").map((_, at, names) => names.slice(at).join("/"));
  return ends.some((end) =>
    isPlanFile(end) || GUARDED.some((name) => `${end}/`.startsWith(`${name}/`))
  );
}
