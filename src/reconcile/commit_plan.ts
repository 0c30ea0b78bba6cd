import { commitFiles, deletedFiles } from "../git/commit_files.ts";
import type { GitCommit, GitFailure } from "../git/run.ts";
import { ARCHIVE_FOLDER, isShard } from "../plan/format/paths.ts";

/** Commits these files of the plan, and the removal of any shard of its archives. */
export async function commitPlan(
  root: string,
  { message, paths }: { message: string; paths: readonly string[] },
): Promise<GitCommit | GitFailure> {
  const deleted = await deletedFiles(root, ARCHIVE_FOLDER);
  return await commitFiles(root, { message, paths: [...paths, ...deleted.filter(isShard)] });
}
