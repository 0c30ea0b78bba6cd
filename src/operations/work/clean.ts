import { plural } from "../../base/words.ts";
import {
  awaitsDecision,
  hasUnlandedWork,
  releaseItem,
  removeIdleFolders,
  removeJob,
} from "../../runner/clean.ts";
import { takeBackTicks } from "../../runner/plan/ticks.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import { defineOperation } from "../operation.ts";
import { flag, several, text } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import { windUpOrphans } from "./wind_up.ts";

interface CleanResult {
  applied: boolean;
  dryRun?: true;
  removed: { id: string; losesWork: boolean }[];
  kept: { id: string; reason: string }[];
  /** The warm worktrees and workspaces that go. */
  folders: string[];
  /** How `teardown` failed in any of them. */
  notes: string[];
}

export const operation = defineOperation({
  summary: "Remove the worktrees, branches and logs that runs have left.",
  details:
    "Work that has not landed stays, unless --force is given. Without IDs, it also runs `teardown` in the folders that are kept warm, and removes them.",
  examples: ["stepwell work clean --apply", "stepwell work clean H2 --force --apply"],
  effect: "destroy",
  positionals: ["ids"],
  params: {
    ids: several(text("Only these items", { placeholder: "ID" })),
    force: flag("Also remove work that has not landed"),
    dryRun: writeParams.dryRun,
  },

  async run({ ids, force, dryRun }, context): Promise<CleanResult> {
    const folder = WorkFolder.of(context.codeRoot);
    const applied = dryRun === false;
    if (applied) await windUpOrphans(folder, context);
    const result: Pick<CleanResult, "removed" | "kept"> = { removed: [], kept: [] };
    for (const job of ids?.length ? ids.map((id) => folder.requireJob(id)) : folder.jobs()) {
      const { id, branch } = job;
      const losesWork = await hasUnlandedWork(folder, job);
      const isUndecided = await awaitsDecision(context, job);
      const reason = folder.isDriven(job)
        ? "a runner is at work on it"
        : losesWork && !force
        ? `${branch} has work that has not landed; --force removes it`
        : isUndecided && !force
        ? `it is in review; \`stepwell work approve ${id}\` archives it`
        : applied && !await removeJob(folder, job) && `${branch} is in use`;
      if (reason) result.kept.push({ id, reason });
      else result.removed.push({ id, losesWork });
      if (!reason && applied && losesWork && job.stage !== "landed" && job.stage !== "proposed") {
        await takeBackTicks({ run: { caller: context }, job }, "job");
      }
      if (!reason && applied && isUndecided) await releaseItem(context, job);
    }
    const { removed: folders, notes } = ids?.length
      ? { removed: [], notes: [] }
      : await removeIdleFolders(context, { dryRun: !applied });
    return { applied, dryRun: !applied || undefined, ...result, folders, notes };
  },

  render({ applied, removed, kept, folders, notes }, style) {
    const names = removed.map(({ id, losesWork }) => losesWork ? `${id} (with unlanded work)` : id);
    const verb = applied ? `${style.green("✓")} Removed` : "Would remove";
    const things = [
      ...removed.length > 0 ? [`what was left of ${names.join(", ")}`] : [],
      ...folders.length > 0 ? [plural(folders.length, "warm folder")] : [],
    ];
    return [
      things.length > 0 ? `${verb} ${things.join(", and ")}` : "There is nothing to remove.",
      ...notes,
      ...kept.map(({ id, reason }) => style.dim(`${id} stays: ${reason}.`)),
    ].join("\n");
  },
  awaitsApply: ({ removed, folders }) => removed.length + folders.length > 0,
});
