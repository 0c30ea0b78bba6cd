/** Finds what in a job's work a person must see, whatever the checks say. */
import { relative } from "pathe";
import type { PathChange } from "../../git/commits.ts";
import { CASES_FOLDER, PIPELINE_FILE } from "../../pipeline/layout.ts";
import { isPlanFile } from "../../plan/format/paths.ts";
import type { Item } from "../../plan/item/item.ts";
import { WORK_FILE } from "../../proof/work_file.ts";
import type { Task } from "../task/task.ts";

/** What decides whether work is sound, and where the plan is. No agent may have the last word on it. */
const GUARDED = [PIPELINE_FILE, CASES_FOLDER, WORK_FILE, ".stepwell/config.json"];
const SUBMODULE = "160000";

export function concernAbout(
  { job, worktree, root }: Task,
  { item, changes, marked }: { item: Item; changes: PathChange[]; marked: string[] },
): Promise<string | undefined> | string | undefined {
  const paths = changes.map(({ path }) => relative(root, `${worktree.top}/${path}`));
  const guarded = paths.find((path) =>
    GUARDED.some((name) =>
      `${path}/`.toLowerCase().startsWith(`${name}/`) || name.startsWith(`${path}/`)
    )
  );
  const foreign = changes.find(({ path, before }) => before && isOfAnyProject(path));
  if (guarded ?? foreign) return `it changes ${guarded ?? foreign!.path}`;
  if (job.checks?.some((name) => !item.checks.includes(name))) return "its Check was narrowed";
  const submodule = changes.find(({ after }) => after?.mode === SUBMODULE);
  if (submodule) return `${submodule.path} is a repository of its own, whose files would not land`;
  return marked.length > 0 ? `it adds conflict markers to ${marked[0]}` : job.concern;
}

/** A repository may hold other projects, each with its own plan and checks. */
function isOfAnyProject(path: string): boolean {
  if (/(?:^|\/)_*(?:tests?|fixtures?|testdata)_*\//.test(path)) return false;
  const ends = path.split("/").map((_, at, names) => names.slice(at).join("/"));
  return ends.some((end) =>
    isPlanFile(end) || GUARDED.some((name) => `${end}/`.startsWith(`${name}/`))
  );
}
