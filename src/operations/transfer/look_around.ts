/** What `init` finds near a new plan: other plans to import, and one in a folder above. */
import { dirname, join, relative } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { nativePath } from "../../host/mod.ts";
import { findSources, type Found } from "../../importers/find.ts";
import type { Tool } from "../../importers/model/source.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { findProject } from "../../store/plan/location.ts";
import { shownCodePath } from "../context.ts";
import type { Context } from "../operation.ts";
import type { Surroundings } from "./look_around_text.ts";

export async function lookAround(context: Context): Promise<Surroundings> {
  const { codeRoot, planRoot, givenRoot, isConfined } = context;
  const root = givenRoot ? ` --root ${asWord(givenRoot)}` : "";
  const typed = (path: string) => asWord(relative(context.cwd, path));
  const above = isConfined || dirname(codeRoot) === codeRoot
    ? undefined
    : findProject(dirname(codeRoot));
  const plan = await unlessBroken(() => loadPlan(planRoot, { lenient: true }));
  const origins = [plan?.backlog, ...plan?.itemArchives.map(({ backlog }) => backlog) ?? []]
    .flatMap((backlog) => backlog?.items ?? []).flatMap((item) => item.value("source") ?? []);
  const own = join(planRoot, BACKLOG);

  const entryOf = (tool: Tool, paths: string[], given: string) => ({
    source: tool,
    files: paths.map((path) => shownCodePath(context, relative(codeRoot, path))),
    command: `stepwell import ${given}${root}`,
  });
  const entriesOf = ({ tool, paths }: Found) => {
    const earlier = origins.filter((origin) => origin.startsWith(`${tool} `));
    if (tool !== "checklist") {
      return earlier.length > 0 ? [] : entryOf(tool, paths, `--from ${tool}`);
    }
    return paths.filter((path) => path !== own)
      .filter((path) => !earlier.some((origin) => origin.endsWith(`(${relative(codeRoot, path)})`)))
      .map((path) => entryOf(tool, [path], typed(path)));
  };
  const found = (await unlessBroken(() => findSources(codeRoot)))?.flat().flatMap(entriesOf) ?? [];
  const count = plan?.backlog.looseTasks.length ?? 0;
  return {
    ...found.length > 0 && { found },
    ...count > 0 && { unread: { count, command: `stepwell import ${typed(own)}${root}` } },
    ...above && { planAbove: nativePath(above) },
  };
}

/** A file that cannot be read is no reason for `init` to fail. */
async function unlessBroken<T>(read: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof StepwellError) return undefined;
    throw error;
  }
}

function asWord(path: string): string {
  return /^[\w./:\\-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
