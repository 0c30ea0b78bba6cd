import { branchTip } from "../../git/branches.ts";
import { changesBetween, patchBetween } from "../../git/commits.ts";
import { Worktree } from "../../git/worktree.ts";
import type { Job } from "../../runner/state/job.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import { notWork } from "../../runner/worktree/keep_work.ts";
import type { Folders } from "../../store/plan/location.ts";
import { defineOperation } from "../operation.ts";
import { itemId } from "../plan_params.ts";

const MAX_PATCH = 2_000_000;

export interface WorkDiff {
  id: string;
  /** What `work approve` can be tied to. Absent while an agent is editing, or if there is no work. */
  commit?: string;
  files: { path: string; change: "added" | "changed" | "deleted" }[];
  patch: string;
  /** Set if the patch was cut at two million characters. */
  truncated?: boolean;
}

export const operation = defineOperation({
  summary: "Show what an item's agent has changed.",
  examples: ["stepwell work diff H2"],
  effect: "read",
  positionals: ["id"],
  params: { id: itemId },

  async run({ id }, context): Promise<WorkDiff> {
    const folder = WorkFolder.of(context.codeRoot);
    const { top } = folder.repository;
    const { from, to, isCommit } = await endsOf(folder.requireJob(id), folder, context);
    if (!from || !to) return { id, files: [], patch: "" };
    const [changes, patch] = await Promise.all([
      changesBetween(top, from, to),
      patchBetween(top, from, to),
    ]);
    return {
      id,
      commit: isCommit ? to : undefined,
      files: changes.map(({ path, before, after }) => ({
        path,
        change: !before ? "added" : after ? "changed" : "deleted",
      })),
      patch: patch.slice(0, MAX_PATCH),
      truncated: patch.length > MAX_PATCH || undefined,
    };
  },

  render: ({ id, patch, truncated }, style) =>
    patch
      ? style.diff(patch.trimEnd()) + (truncated ? "\n… the rest is left out." : "")
      : `The agent for ${id} has changed nothing.`,
});

async function endsOf(
  job: Job,
  folder: WorkFolder,
  folders: Folders,
): Promise<{ from?: string; to?: string; isCommit: boolean }> {
  const { repository } = folder;
  if (job.stage === "landed") return { ...job.landing, isCommit: true };
  const worktree = new Worktree(repository, job.folder, job.branch);
  if (job.isDirty && worktree.gitFolder) {
    const to = await worktree.peekTree(
      job.base!,
      notWork(job, folder, folders),
    );
    return { from: job.base, to, isCommit: false };
  }
  return {
    from: job.base,
    to: await branchTip(repository.top, job.branch) ?? job.head,
    isCommit: true,
  };
}
