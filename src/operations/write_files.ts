/** A write of whole files as an operation takes and reports it. */
import { planIdOf } from "../project/plan_id.ts";
import { applyFiles, type FilesPlanner } from "../project/write_files.ts";
import { changesView } from "./changes.ts";
import { shownCodePath, shownPath, shownRoot } from "./context.ts";
import type { Context } from "./operation.ts";
import { unsentWarning, type WriteInput, type WriteResult } from "./writing.ts";

/** Previews the planner's changes, or with `dryRun: false` makes them. */
export async function writeFiles<Facts extends object>(
  input: WriteInput,
  context: Context,
  planner: FilesPlanner<Facts>,
): Promise<WriteResult<Facts>> {
  if (input.dryRun !== false) {
    const { changes, facts } = await planner.plan();
    return {
      ...facts,
      root: shownRoot(context),
      dryRun: true,
      applied: false,
      planId: await planIdOf(changes),
      ...changesView(changes, input.detail ?? context.detail, context),
    };
  }
  const { changes, facts, outcomes, entry, isUnsent, warnings = [], commit } = await applyFiles(
    planner,
    context,
    input.planId,
  );
  const shown = planner.root === "planRoot" ? shownPath : shownCodePath;
  if (isUnsent) warnings.push(unsentWarning());
  return {
    applied: true,
    ...facts,
    written: changes.map(({ path }) => shown(context, path)),
    verification: { ok: true, messages: outcomes },
    entry,
    ...warnings.length > 0 && { warnings },
    ...commit && { commit },
    ...isUnsent && { unsent: true },
  };
}
