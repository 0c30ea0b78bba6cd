/** A cherry-pick, a revert or a stash brings one commit's change, but not the commits before it. */
import { gitLines } from "./run.ts";
import { blobName, type Parents } from "./snapshots.ts";

/** Git walks on until it has so many commits, and the first or the second is mostly the one. */
const SEARCH_LIMITS = [1, 2, 8];

/** What an ID means on each side follows from where the two parted, as in a rebase. */
export function pickOf(commit: string, leavesBehind: Parents["leavesBehind"]): Parents {
  return { ours: "HEAD", theirs: commit, keeper: "ours", isRebase: true, leavesBehind };
}

/** The latest commit that gave the file this text, on any branch, stashed or just fetched. */
export async function commitWith(
  root: string,
  { path, text }: { path: string; text: string },
): Promise<string | undefined> {
  const blob = await blobName(root, text);
  const everywhere = [
    "--all",
    "--reflog",
    "--ignore-missing",
    "FETCH_HEAD",
    "--full-history",
    "-m",
  ];
  const format = ["--format=%H", "--no-patch", "--no-show-signature"];
  for (const limit of SEARCH_LIMITS) {
    // It lists the commits that replace this version as well as those that bring it.
    const search = [`--find-object=${blob}`, `--max-count=${limit}`, "--", path];
    const commits = await gitLines(root, "log", ...everywhere, ...format, ...search);
    for (const commit of new Set(commits)) {
      const [found] = await gitLines(
        root,
        "rev-parse",
        "--quiet",
        "--verify",
        `${commit}:./${path}`,
      );
      if (found === blob) return commit;
    }
    if (commits.length < limit) break;
  }
  return undefined;
}
