/** Branches as names for commits. */
import { complaintOf, git, gitAnswer, gitLines, gitOutput, resolveCommit } from "./run.ts";

export function branchTip(cwd: string, name: string): Promise<string | undefined> {
  return resolveCommit(cwd, `refs/heads/${name}`);
}

/** Whether any worktree is on the branch. */
export async function isCheckedOut(cwd: string, name: string): Promise<boolean> {
  const lines = await gitLines(cwd, "worktree", "list", "--porcelain");
  return lines.includes(`branch refs/heads/${name}`);
}

/** Moves the branch only if it is still at `from`, and gives git's complaint otherwise. */
export async function advanceBranch(
  cwd: string,
  name: string,
  { from, to }: { from: string; to: string },
): Promise<string | undefined> {
  const result = await git(
    cwd,
    "update-ref",
    "-m",
    "stepwell work",
    `refs/heads/${name}`,
    to,
    from,
  );
  return result.code === 0 ? undefined : complaintOf(result);
}

export function moveBranch(cwd: string, name: string, commit: string): Promise<void> {
  return setRef(cwd, `refs/heads/${name}`, commit);
}

export async function setRef(cwd: string, ref: string, commit: string): Promise<void> {
  await gitOutput(cwd, "update-ref", ref, commit);
}

/** The branch that work goes into: the one given, the remote's default, or one of a usual name. */
export async function usualTrunk(
  cwd: string,
  given?: string,
): Promise<{ name: string; local?: string; remote?: string } | undefined> {
  const remoteHead = await gitAnswer(cwd, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD");
  const names = [given, remoteHead?.trim().slice("refs/remotes/origin/".length)];
  for (const name of [...names.filter((name) => name !== undefined), "main", "master", "trunk"]) {
    const [local, remote] = await Promise.all([
      branchTip(cwd, name),
      resolveCommit(cwd, `refs/remotes/origin/${name}`),
    ]);
    if (local || remote) return { name, local, remote };
  }
  return undefined;
}

/** The remote that the branch follows; `origin` if it follows none. */
export async function remoteOf(cwd: string, name: string): Promise<string> {
  return (await gitAnswer(cwd, "config", `branch.${name}.remote`))?.trim() || "origin";
}

/** Moves the checked-out branch forward, if git can do so without touching anyone's changes. */
export async function followIfClean(cwd: string, commit: string): Promise<void> {
  await git(
    cwd,
    "merge",
    "--quiet",
    "--ff-only",
    "--no-autostash",
    "--no-overwrite-ignore",
    commit,
  );
}
