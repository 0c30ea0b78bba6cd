/** Gives a job a warm folder as its worktree, and takes it back. */
import { dirname, join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { host } from "../../host/mod.ts";
import { Loan } from "../../workspace/loan.ts";
import type { SetUpOptions } from "../../workspace/set_up.ts";
import type { Task } from "../task/task.ts";
import { editsInSubmodules, setRepositoriesAside } from "./inner_repositories.ts";

/** Makes the worktree hold the job's commit, set up like a workspace. Gives why `setup` failed. */
export async function openWorktree(task: Task): Promise<string | undefined> {
  await leaveWorktree(task);
  const loan = await borrowFolder(task);
  const { worktree, job: { base, head }, run: { settings, caller: { codeRoot } }, signal } = task;
  const { confinement } = task;
  const onOutput = (text: string) => task.log(text);
  const options: SetUpOptions = {
    codeRoot,
    settings: { ...settings, confinement: () => confinement },
    confinement,
    signal,
    env: task.env,
    onOutput,
  };
  // The work may name a commit of a submodule that only the agent had.
  const wanted = await loan.read(head!, options).catch((error) =>
    hasCode(error, "SUBMODULE_MISSING") ? loan.read(base!, options) : Promise.reject(error)
  );
  let failure: string | undefined;
  try {
    for (const note of await loan.prepare(wanted, options)) task.update({}, note);
  } catch (error) {
    if (!hasCode(error, "SETUP_FAILED")) throw error;
    failure = error.message.replace(/\s+/g, " ").slice(0, 400);
    host.remove(join(worktree.top, ".git"));
  }
  const [own, ...submodules] = wanted.parts;
  task.update({ submodules: undefined });
  await worktree.attach(head!);
  if (failure || own!.commit !== head) await worktree.resetTo(head!);
  const made = await Promise.all([
    worktree.untracked(),
    ...submodules.map((submodule) => editsInSubmodules(task, [submodule])),
  ]);
  task.update({ localPaths: made.flat(), submodules });
  return failure;
}

/** The folder stops being a worktree, so its files may go. `commit` has what git could record. */
export async function leaveWorktree(task: Task, commit = task.job.head): Promise<void> {
  if (task.worktree.gitFolder && commit) await setRepositoriesAside(task, commit);
  await task.worktree.detach();
}

/** Leaves the folder to the next job. Each step may be repeated after a crash. */
export async function closeWorktree(task: Task): Promise<void> {
  try {
    await leaveWorktree(task);
    const loan = await task.resumeLoan();
    if (loan?.top !== task.job.folder) await task.worktree.remove();
    // From here on, nothing that is done for this job can reach that folder.
    task.update({ folder: join(dirname(task.job.folder), task.job.id), submodules: undefined });
    loan?.giveBack();
  } finally {
    task.loan?.[Symbol.dispose]();
    task.loan = undefined;
  }
}

async function borrowFolder(task: Task): Promise<Loan> {
  const { id, folder, lastFolder = folder, session } = task.job;
  const request = { holder: id, parent: dirname(folder), preferred: lastFolder };
  const { top } = task.loan ??= await Loan.take(task.run.caller.codeRoot, request);
  if (top !== folder) await task.worktree.remove();
  // A client finds a conversation by its folder.
  task.update({ folder: top, lastFolder: top, session: top === lastFolder ? session : undefined });
  return task.loan;
}

function hasCode(error: unknown, code: string): error is StepwellError {
  return error instanceof StepwellError && error.code === code;
}
