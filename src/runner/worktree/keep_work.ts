/** Turns what an agent left in its worktree into a commit that can be judged. */
import { dirname, join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { moveBranch } from "../../git/branches.ts";
import { commitTree, treeOf } from "../../git/commits.ts";
import { commonCommit, isAncestor } from "../../git/history.ts";
import { resolveCommit } from "../../git/run.ts";
import { host, nativePath } from "../../host/mod.ts";
import { LOCAL_FOLDER } from "../../store/local_folder.ts";
import type { Folders } from "../../store/plan/location.ts";
import { collectPlan } from "../plan/agent_copy.ts";
import { takeBackTicks } from "../plan/ticks.ts";
import { type Job, keepsakeSubject } from "../state/job.ts";
import type { WorkFolder } from "../state/work_folder.ts";
import type { Task } from "../task/task.ts";
import { catchUp } from "./files.ts";
import { leaveWorktree } from "./warm_folder.ts";

interface Findings {
  /** Has the worktree's files. Absent if git cannot record them. */
  commit?: string;
  /** The commit that the agent left checked out. */
  parent?: string;
  /** What it did wrong, as the end of "The agent …". */
  disorder?: string;
}

/**
 * Commits what the agent left. If its files cannot be trusted, the branch goes back to the last
 * sound commit, the worktree is given up, and this gives what the agent did wrong.
 */
export async function keepWork(task: Task): Promise<string | undefined> {
  const { worktree, job } = task;
  if (!job.isDirty) return undefined;
  await collectPlan(task);
  // Ctrl-C reaches git too, so one failure says nothing of the agent.
  const { commit, parent, disorder } = await examine(task).catch(() => examine(task)).catch(
    refusedByGit,
  );
  if (disorder) {
    const place = commit ? `commit ${commit.slice(0, 12)}` : setAside(task);
    await leaveWorktree(task, commit);
    await moveBranch(task.run.folder.repository.top, job.branch, job.head!);
    await takeBackTicks(task, "attempt");
    task.update({ isDirty: false, summary: undefined });
    return place ? `${disorder}; its files are set aside in ${place}` : disorder;
  }
  await worktree.resetTo(commit!);
  const checkResults = commit === job.head ? job.checkResults : undefined;
  task.update({ head: commit, isDirty: false, checkResults });
  // History may claim a newer trunk that the files lack, as after `git reset --soft main`.
  const claimed = parent !== job.head && await newerBase(task, parent!);
  if (claimed) await catchUp(task, claimed);
  return undefined;
}

/** Whether the files differ from the job's last commit. It disturbs nothing. */
export async function hasEdits({ worktree, job, run }: Task): Promise<boolean> {
  if (!worktree.gitFolder) return true;
  const excluded = notWork(job, run.folder, run.caller);
  const tree = await worktree.peekTree(job.base!, excluded).catch(() => undefined);
  return tree !== await treeOf(worktree.top, job.head!);
}

/** The commit of the trunk that `commit` descends from, if that is later than the job's base. */
export async function newerBase(
  { run, job, trunk }: Task,
  commit: string,
): Promise<string | undefined> {
  const { top } = run.folder.repository;
  const base = await commonCommit(top, commit, await trunk.tip());
  return base && base !== job.base && await isAncestor(top, job.base!, base) ? base : undefined;
}

/** The paths in a job's worktree that never land, from its top. */
export function notWork(
  job: Job,
  { repository: { prefix } }: WorkFolder,
  { planRoot, store }: Folders,
): string[] {
  const plan = [join(job.folder, prefix), planRoot].flatMap(store.filesAmongCode);
  return [...plan, LOCAL_FOLDER].map((path) => join(prefix, path)).concat(job.localPaths ?? []);
}

async function examine({ worktree, job, run }: Task): Promise<Findings> {
  const { top } = worktree;
  if (!worktree.gitFolder) return { disorder: "broke its worktree" };
  worktree.clearLocks();
  const [disorder, parent = job.head!] = await Promise.all([
    worktree.disorder(job.base!),
    resolveCommit(top, "HEAD"),
  ]);
  const excluded = notWork(job, run.folder, run.caller);
  const [tree, parentTree] = await Promise.all([
    worktree.writeTree(job.base!, excluded),
    treeOf(top, parent),
  ]);
  const facts = { parents: [parent], message: keepsakeSubject(job) };
  return {
    commit: tree === parentTree ? parent : await commitTree(top, tree, facts),
    parent,
    disorder,
  };
}

function refusedByGit(error: unknown): Findings {
  const isRefusal = error instanceof StepwellError && error.code === "GIT_FAILED";
  // A full disk is no fault of the agent's.
  if (!isRefusal || /no space left|quota exceeded|out of diskspace/i.test(error.message)) {
    throw error;
  }
  return { disorder: `left files that cannot be committed (${error.message.split("\n")[0]})` };
}

function setAside(task: Task): string | undefined {
  const { id, folder, setAside = [] } = task.job;
  if (!host.stat(folder)) return undefined;
  const path = join(dirname(folder), `${id}-${crypto.randomUUID().slice(0, 6)}`);
  task.update({ setAside: [...setAside, path] });
  host.remove(join(folder, ".git"));
  host.rename(folder, path);
  return nativePath(path);
}
