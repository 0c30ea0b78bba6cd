/** Removes what ended jobs have left: their branches, logs and records. */
import { isAncestor } from "../git/history.ts";
import { branchTip } from "../git/branches.ts";
import { changesBetween } from "../git/commits.ts";
import { Worktree } from "../git/worktree.ts";
import { host } from "../host/mod.ts";
import type { Caller } from "../project/caller.ts";
import { loadPlan } from "../store/plan/load.ts";
import { Workspaces } from "../workspace/workspaces.ts";
import { WorkRefs } from "./machines/work_refs.ts";
import { handBack } from "./plan/writes.ts";
import { loadSettings } from "./settings/settings.ts";
import { DECIDABLE, isActive, type Job } from "./state/job.ts";
import type { WorkFolder } from "./state/work_folder.ts";

/** Whether removing the job would lose code that the trunk lacks. */
export async function hasUnlandedWork(
  { repository: { top } }: WorkFolder,
  job: Job,
): Promise<boolean> {
  if (job.isDirty || keptFolders(job).some((path) => host.stat(path))) return true;
  const [tip, trunk] = await Promise.all([branchTip(top, job.branch), branchTip(top, job.trunk)]);
  if (!job.base || !tip || job.stage === "landed" && tip === job.head) return false;
  if (!trunk) return true;
  if (await isAncestor(top, tip, trunk)) return false;
  // A squash leaves no ancestry, but the same files.
  const differing = new Set((await changesBetween(top, trunk, tip)).map(({ path }) => path));
  return (await changesBetween(top, job.base, tip)).some(({ path }) => differing.has(path));
}

/** Whether its item is in review, and would have nothing to approve without the job. */
export async function awaitsDecision({ planRoot }: Caller, { id, stage }: Job): Promise<boolean> {
  if (!DECIDABLE.includes(stage)) return false;
  const item = (await loadPlan(planRoot)).items.get(id);
  return !!item?.open && item.status === "review";
}

/** Makes the item of a removed job ready again, unless a pull request may still bring its work. */
export async function releaseItem(caller: Caller, job: Job): Promise<void> {
  if (job.stage === "proposed") return;
  await handBack(
    { run: { caller }, job },
    "todo",
    "Its work was removed by `stepwell work clean`.",
  );
}

/** Gives false if a runner has taken the job up again, or its branch is checked out. */
export async function removeJob(folder: WorkFolder, { id }: Job): Promise<boolean> {
  const { repository } = folder;
  return await folder.underLock(async () => {
    const job = folder.job(id);
    if (!job || isActive(job)) return !job;
    const worktree = new Worktree(repository, job.folder, job.branch);
    await worktree.remove();
    const hasBranch = job.base && await branchTip(repository.top, job.branch);
    if (hasBranch && !await worktree.deleteBranch()) return false;
    if (job.sharedAs && job.stage !== "landed") {
      await new WorkRefs(folder, job.trunk).forgetJob(job);
    }
    const log = folder.fileOf(id, "logs");
    for (const path of [...keptFolders(job), log, `${log}.1`, folder.fileOf(id, "jobs")]) {
      host.remove(path);
    }
    return true;
  });
}

/** Tears down and removes the warm worktrees and workspaces that are not in use, or only lists them. */
export async function removeIdleFolders(
  { codeRoot, signal, mayRunCommands }: Caller,
  { dryRun }: { dryRun: boolean },
): Promise<{ removed: string[]; notes: string[] }> {
  const settings = loadSettings(codeRoot);
  if (settings.teardown && !mayRunCommands) return { removed: [], notes: [] };
  return await new Workspaces(codeRoot, settings).removeIdle({ signal, dryRun });
}

function keptFolders({ setAside = [], keptRepositories = [] }: Job): string[] {
  return [...setAside, ...keptRepositories.map(({ place }) => place)];
}
