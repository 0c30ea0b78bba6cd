/** A `BACKLOG.md` of one's own, as the source of an import and as its target. */
import { StepwellError } from "../../base/error.ts";
import { isClosed, type SourceProject } from "../../importers/model/source.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import type { Plan } from "../../plan/plan.ts";

/** The files that a plan lacks, and its `BACKLOG.md` without the tasks that become items. */
export function converting(
  plan: Plan,
  { before, after }: NonNullable<SourceProject["inPlace"]>,
  starter: Record<string, string>,
): Record<string, string> {
  if (plan.file(BACKLOG).text !== before) {
    throw new StepwellError("FILE_CHANGED", `${BACKLOG} was changed while it was being read`, {
      hint: "Nothing was written. Run the import again.",
    });
  }
  const missing = Object.entries(starter).filter(([path]) => !plan.files.has(path));
  return { ...Object.fromEntries(missing), [BACKLOG]: after };
}

/** Finished tasks need the Done Index, which such a file gets when it is converted. */
export function refuseForeignBacklog({ backlog }: Plan, projects: readonly SourceProject[]): void {
  if (backlog.indexHeading || backlog.looseTasks.length === 0) return;
  if (!projects.some(({ items }) => items.some(({ state }) => isClosed(state)))) return;
  const message = `${BACKLOG} is still a checklist, with no Done Index`;
  throw new StepwellError("MISSING_HEADING", message, {
    hint: `Nothing was written. Convert it first, with \`stepwell import ${BACKLOG}\`.`,
  });
}
