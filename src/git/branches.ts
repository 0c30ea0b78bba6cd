/** Branches as names for commits. */
import { git, gitAnswer, gitOutput, resolveCommit } from "./run.ts";

export function branchTip(cwd: string, name: string): Promise<string | undefined> {
  return resolveCommit(cwd, `refs/heads/${name}`);
}

export function moveBranch(cwd: string, name: string, commit: string): Promise<void> {
  return setRef(cwd, `refs/heads/${name}`, commit);
}

export async function setRef(cwd: string, ref: string, commit: string): Promise<void> {
  await gitOutput(cwd, "update-ref", ref, commit);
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
