import { StepwellError } from "../../base/error.ts";
import { loadSettings } from "../../runner/settings/settings.ts";
import type { WorkFolder } from "../../runner/state/work_folder.ts";
import type { Context } from "../operation.ts";

/** Keeps the work that dead runners have left, and gives the IDs of its items. */
export async function windUpOrphans(folder: WorkFolder, caller: Context): Promise<string[]> {
  if (folder.orphans().length === 0) return [];
  const { Runner } = await import("../../runner/runner.ts");
  await using runner = new Runner({
    caller,
    folder,
    settings: loadSettings(caller.codeRoot),
  });
  await runner.windUpOrphans();
  if (runner.faults.length === 0) return [...runner.jobs.keys()];
  throw new StepwellError("WORK_FAILED", `cannot clear up ${runner.faults.join("; ")}`, {
    hint: "Mend that, and run the command again. The work is kept.",
  });
}
