/** Commits chosen files, and nothing else that the user has in hand. */
import {
  complaintOf,
  currentBranch,
  git,
  gitAnswer,
  type GitCommit,
  type GitFailure,
  gitFailure,
  listedPaths,
  unfinishedWork,
} from "./run.ts";

export async function commitFiles(
  root: string,
  { message, paths: wanted }: { message: string; paths: readonly string[] },
): Promise<GitCommit | GitFailure> {
  const branch = await currentBranch(root);
  if (typeof branch !== "string") return branch;
  const staged = async (...options: string[]) =>
    listedPaths(
      await git(root, "diff", "--cached", "--name-only", "--no-renames", "-z", ...options),
    );
  const others = await staged("--no-relative");
  if (others.length > 0) {
    return gitFailure("COMMIT_BLOCKED", "other changes are staged; commit or unstage them first", {
      files: others,
    });
  }
  const unfinished = await unfinishedWork(root);
  if (unfinished) return gitFailure("COMMIT_BLOCKED", unfinished);

  const paths = wanted.map((path) => `:(literal)${path}`);
  let result = await git(root, "add", "--", ...paths);
  const files = await staged("--relative");
  if (result.code === 0 && files.length === 0) return { ok: true, committed: false, files };
  if (result.code === 0) result = await git(root, "commit", "--quiet", `--message=${message}`);
  if (result.code !== 0) {
    // Left staged, they would block the next attempt.
    await git(root, "reset", "--quiet", "--", ...paths);
    return gitFailure("COMMIT_FAILED", "git refused the commit; the edits are in place", {
      detail: complaintOf(result),
    });
  }
  const sha = (await git(root, "rev-parse", "HEAD")).stdout.trim();
  return { ok: true, committed: true, files, sha };
}

/** The tracked files in this folder that are gone. */
export async function deletedFiles(root: string, folder: string): Promise<string[]> {
  const listing = await gitAnswer(root, "ls-files", "-z", "--deleted", "--", folder);
  return listing?.split("\0").filter(Boolean) ?? [];
}
