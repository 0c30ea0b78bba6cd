/** The stash, which all worktrees of a repository share. */
import { git, gitLines, listedPaths } from "./run.ts";

/** The commit of each entry. */
export function stashes(top: string): Promise<string[]> {
  return gitLines(top, "stash", "list", "--format=%H");
}

/** The files that an entry holds, even one that has been dropped. */
export async function stashedPaths(top: string, commit: string): Promise<string[]> {
  const lists = await Promise.all([
    git(top, "diff-tree", "-r", "-z", "--name-only", `${commit}^`, commit),
    // Only an entry with untracked files has this parent.
    git(top, "ls-tree", "-r", "-z", "--name-only", `${commit}^3`),
  ]);
  return lists.flatMap(listedPaths);
}
