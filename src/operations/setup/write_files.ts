import type { FileChange } from "../../markdown/edit.ts";
import { requirePlanId } from "../../project/plan_id.ts";
import { transact } from "../../store/journal/transaction.ts";
import { shownCodePath } from "../context.ts";
import type { Context } from "../operation.ts";
import { previewOfFiles } from "../preview.ts";
import type { WriteInput, WriteResult } from "../writing.ts";

interface FilesWrite<Facts> {
  /** For the history. */
  summary: string;
  /** What holds afterwards. */
  messages: string[];
  /** For a write, it is called under the lock. */
  plan(): Promise<{ changes: FileChange[]; facts: Facts }>;
  afterwards?(changes: readonly FileChange[]): void;
}

/** Previews changes to whole files of the code's folder, or with `dryRun: false` makes them. */
export async function writeFiles<Facts extends object>(
  input: WriteInput,
  context: Context,
  { summary, messages, plan, afterwards }: FilesWrite<Facts>,
): Promise<WriteResult<Facts>> {
  if (input.dryRun !== false) {
    const { changes, facts } = await plan();
    return { ...facts, ...await previewOfFiles(changes, input, context) };
  }
  return await transact(context.codeRoot, async (commit): Promise<WriteResult<Facts>> => {
    const { changes, facts } = await plan();
    if (input.planId) await requirePlanId(changes, input.planId);
    const entry = commit(changes, { summary });
    afterwards?.(changes);
    const written = changes.map(({ path }) => shownCodePath(context, path));
    return { applied: true, ...facts, written, verification: { ok: true, messages }, entry };
  });
}
