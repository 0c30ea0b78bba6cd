import { plural } from "../../base/words.ts";
import { branchTip } from "../../git/branches.ts";
import { changesBetween, patchBetween } from "../../git/commits.ts";
import { diffStat, type FileStat } from "../../git/diff_stat.ts";
import { Worktree } from "../../git/worktree.ts";
import { findPipeline } from "../../pipeline/definition/definition.ts";
import { testMatcher } from "../../proof/roles/sort_change.ts";
import { isUsualTest, type Matcher } from "../../proof/roles/usual_names.ts";
import { findJob } from "../../runner/machines/look_elsewhere.ts";
import type { Job } from "../../runner/state/job.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import { notWork } from "../../runner/worktree/keep_work.ts";
import type { Folders } from "../../store/plan/location.ts";
import { plainLine } from "../needs_text.ts";
import { defineOperation } from "../operation.ts";
import { flag } from "../params.ts";
import { itemId } from "../plan_params.ts";
import type { Style } from "../style.ts";
import { gainText } from "./report.ts";

const MAX_PATCH = 2_000_000;

export interface WorkDiff {
  id: string;
  /** What `work approve` can be tied to. Absent while an agent is editing, or if there is no work. */
  commit?: string;
  /** What the agent had to say of it. */
  summary?: string;
  files: (FileStat & { change: "added" | "changed" | "deleted"; isTest?: true })[];
  /** Empty with `stat`. */
  patch: string;
  /** Set if the patch was cut at two million characters. */
  truncated?: boolean;
}

export const operation = defineOperation({
  summary: "Show what an item's agent has changed.",
  examples: ["stepwell work diff H2", "stepwell work diff H2 --stat"],
  effect: "read",
  positionals: ["id"],
  params: { id: itemId, stat: flag("Show only the files, their lines and the agent's summary") },

  async run({ id, stat }, context): Promise<WorkDiff> {
    const folder = WorkFolder.of(context.codeRoot);
    const { top } = folder.repository;
    const job = await findJob(folder, context, id);
    const { from, to, isCommit } = await endsOf(job, folder, context);
    if (!from || !to) return { id, files: [], patch: "" };
    const [changes, stats, patch] = await Promise.all([
      changesBetween(top, from, to),
      diffStat(top, from, to),
      stat ? "" : patchBetween(top, from, to),
    ]);
    const lines = new Map(stats.map((file) => [file.path, file]));
    const isTest = testsOf(folder, context);
    return {
      id,
      commit: isCommit ? to : undefined,
      summary: job.summary,
      files: changes.map(({ path, before, after }) => ({
        ...lines.get(path)!,
        change: !before ? "added" : after ? "changed" : "deleted",
        ...isTest(path) && { isTest: true as const },
      })),
      patch: patch.slice(0, MAX_PATCH),
      truncated: patch.length > MAX_PATCH || undefined,
    };
  },

  render(diff, style) {
    const { id, files, patch, truncated } = diff;
    if (files.length === 0) return `The agent for ${id} has changed nothing.`;
    if (!patch) return statText(diff, style);
    return style.diff(patch.trimEnd()) + (truncated ? "\n… the rest is left out." : "");
  },
});

/** A broken pipeline must not keep anyone from the diff. */
function testsOf({ repository: { prefix } }: WorkFolder, { codeRoot }: Folders): Matcher {
  try {
    return testMatcher({ prefix, commands: [], moreTests: findPipeline(codeRoot)?.tests });
  } catch {
    return isUsualTest;
  }
}

function statText({ files, summary }: WorkDiff, style: Style): string {
  const total = (kind: "added" | "removed") => files.reduce((sum, file) => sum + file[kind], 0);
  const rows = files.map((file) => [style.dim(file.change), plainLine(file.path), gainText(file)]);
  const lines = gainText({ added: total("added"), removed: total("removed") });
  return [
    style.table(rows, { shrink: 1 }),
    `${plural(files.length, "file")} ${lines}`.trim(),
    summary && `“${plainLine(summary)}”`,
  ].filter(Boolean).join("\n");
}

async function endsOf(
  job: Job,
  folder: WorkFolder,
  folders: Folders,
): Promise<{ from?: string; to?: string; isCommit: boolean }> {
  const { repository } = folder;
  if (job.stage === "landed") return { ...job.landing, isCommit: true };
  if (job.machine) return { from: job.base, to: job.head, isCommit: true };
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
