import { ARCHIVE_FOLDER, isShard } from "../plan/format/paths.ts";
import {
  complaintOf,
  currentBranch,
  git,
  type GitCommit,
  type GitFailure,
  gitFailure,
  listedPaths,
  unfinishedWork,
} from "./run.ts";

/** Commits the plan's files and nothing else. */
export async function commitPlan(
  root: string,
  { message, paths: present }: { message: string; paths: readonly string[] },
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

  const deleted = listedPaths(await git(root, "ls-files", "-z", "--deleted", "--", ARCHIVE_FOLDER));
  const paths = [...present, ...deleted.filter(isShard)].map((path) => `:(literal)${path}`);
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
