/** A cherry-pick, a revert or a stash brings one commit's change, but not the commits before it. */
import { gitLines } from "./run.ts";
import { blobName, type Parents } from "./snapshots.ts";

/** A version of a file is seldom added or replaced more often than this. */
const CANDIDATES = 8;

/** What an ID means on each side follows from where the two parted, as in a rebase. */
export function pickOf(commit: string, leavesBehind: Parents["leavesBehind"]): Parents {
  return { ours: "HEAD", theirs: commit, keeper: "ours", isRebase: true, leavesBehind };
}

/** The latest commit that gave the file this text, on any branch, in the stash or in a reflog. */
export async function commitWith(
  root: string,
  { path, text }: { path: string; text: string },
): Promise<string | undefined> {
  const blob = await blobName(root, text);
  const everywhere = ["--all", "--reflog", "--full-history", "-m", `--max-count=${CANDIDATES}`];
  const format = ["--format=%H", "--no-patch", "--no-show-signature"];
  const commits = await gitLines(
    root,
    "log",
    ...everywhere,
    ...format,
    `--find-object=${blob}`,
    "--",
    path,
  );
  for (const commit of new Set(commits)) {
    const [found] = await gitLines(root, "rev-parse", "--quiet", "--verify", `${commit}:./${path}`);
    if (found === blob) return commit;
  }
  return undefined;
}
