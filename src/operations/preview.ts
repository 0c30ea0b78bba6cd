import type { FileChange } from "../markdown/edit.ts";
import { planIdOf } from "../project/plan_id.ts";
import { changesView } from "./changes.ts";
import { shownRoot } from "./context.ts";
import type { Context, Detail } from "./operation.ts";
import type { Preview } from "./writing.ts";

/** The preview of an operation that writes whole files, and so does without `runWrite`. */
export async function previewOfFiles(
  changes: readonly FileChange[],
  { detail }: { detail?: Detail },
  context: Context,
): Promise<Preview> {
  return {
    root: shownRoot(context),
    dryRun: true,
    applied: false,
    planId: await planIdOf(changes),
    ...changesView(changes, detail ?? context.detail, context),
  };
}
