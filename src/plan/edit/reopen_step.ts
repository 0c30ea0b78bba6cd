/** Takes back what finishing an item did to `PROGRESS.md`. */
import { PROGRESS } from "../format/paths.ts";
import type { StatusIcon } from "../format/vocabulary.ts";
import { citedIds, rowsByPhase } from "../progress/steps.ts";
import { currentProgress, restorePhase } from "./phase_blocks.ts";
import { setRowStatus } from "./progress_table.ts";
import type { Revision } from "./revision.ts";

/**
 * Opens the last step that cites an item, and brings its phase back from the archive. Gives that
 * step's number, or nothing if the item has no step or still has an open one.
 */
export function reopenStep(
  revision: Revision,
  { id, status }: { id: string; status: StatusIcon },
): string | undefined {
  const { phases: active, rows, phasesHeading } = currentProgress(revision);
  const archives = phasesHeading ? revision.plan.phaseArchives : [];
  const phases = [...archives.flatMap(({ progress }) => progress.phases), ...active];
  // Of two phases with one number, the later has the row.
  const phaseOf = new Map(
    [...rowsByPhase({ phases, rows })].flatMap(([phase, own]) => own.map((row) => [row, phase])),
  );
  const citing = rows.filter((row) =>
    /^\d/.test(row.step) && phaseOf.has(row) && citedIds(row, phaseOf.get(row)).includes(id)
  );
  const row = citing.at(-1);
  if (!row || citing.some(({ status }) => status !== "✅")) return undefined;

  revision.file(PROGRESS, `set ${row.step} to ${status}`);
  setRowStatus(revision, row, status);
  const phase = phaseOf.get(row)!;
  const archive = archives.find(({ progress }) => progress.phases.includes(phase));
  if (archive) restorePhase(revision, phase, archive.path);
  return row.step;
}
