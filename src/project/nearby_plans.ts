/** What `init` finds near a new plan: other plans to import, and one in a folder above. */
import { dirname, join, relative } from "pathe";
import { unlessRefused } from "../base/error.ts";
import { groupBy } from "../base/groups.ts";
import { nativePath } from "../host/mod.ts";
import { findSources, type Found, isPlanFolder } from "../importers/find.ts";
import type { Tool } from "../importers/model/source.ts";
import { BACKLOG } from "../plan/format/paths.ts";
import { shellWord } from "../process/shell_word.ts";
import { readPlan } from "../store/plan/load.ts";
import { findProject, type Folders } from "../store/plan/location.ts";

/** What lies near a plan. */
export interface NearbyPlans {
  /** The plans of other tools that are not imported yet. */
  found?: { source: Tool; files: string[]; command: string }[];
  /** The open tasks in `BACKLOG.md` that are no items, and the command that converts them. */
  unread?: { count: number; command: string };
  /** The nearest folder above that has a plan too. */
  planAbove?: string;
}

/** How the caller named the project, since the commands are theirs to type. */
interface Viewpoint extends Folders {
  cwd: string;
  givenRoot?: string;
  /** Forbids a look above the project. */
  isConfined?: boolean;
}

export function findNearbyPlans(
  { codeRoot, planRoot, cwd, givenRoot, isConfined }: Viewpoint,
): NearbyPlans {
  const root = givenRoot ? ` --root ${shellWord(givenRoot.replaceAll("\\", "/"))}` : "";
  const typed = (path: string) => shellWord(relative(cwd, path));
  const above = isConfined || dirname(codeRoot) === codeRoot
    ? undefined
    : findProject(dirname(codeRoot));
  // A file that cannot be read is no reason for `init` to fail.
  const plan = unlessRefused(() => readPlan(planRoot, { lenient: true }), undefined);
  const origins = (plan?.itemFiles ?? []).flatMap(({ backlog }) => backlog.items).flatMap((item) =>
    item.value("source") ?? []
  );
  const own = join(planRoot, BACKLOG);

  const entryOf = (tool: Tool, paths: string[], given: string) => ({
    source: tool,
    files: paths.map((path) => nativePath(join(givenRoot || codeRoot, relative(codeRoot, path)))),
    command: `stepwell import ${given}${root}`,
  });
  const entriesOf = ({ tool, paths }: Found) => {
    const earlier = origins.filter((origin) => origin.startsWith(`${tool} `));
    if (tool !== "checklist") {
      return earlier.length > 0 ? [] : entryOf(tool, paths, `--from ${tool}`);
    }
    const fresh = paths.filter((path) => path !== own)
      .filter((path) =>
        !earlier.some((origin) => origin.endsWith(`(${relative(codeRoot, path)})`))
      );
    const places = groupBy(fresh, (path) => isPlanFolder(dirname(path)) ? dirname(path) : path);
    return [...places].map(([place, files]) => entryOf(tool, files, typed(place)));
  };
  const found = unlessRefused(() => findSources(codeRoot), []).flat().flatMap(entriesOf);
  const count = plan?.backlog.looseTasks.length ?? 0;
  return {
    ...found.length > 0 && { found },
    ...count > 0 && { unread: { count, command: `stepwell import ${typed(own)}${root}` } },
    ...above && { planAbove: nativePath(above) },
  };
}
