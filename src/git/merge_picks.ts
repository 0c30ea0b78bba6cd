/** A cherry-pick, a revert or a stash brings one commit's change, but not the commits before it. */
import type { Snapshot } from "../plan/merge/plan_merge.ts";
import type { Three } from "../plan/merge/three_way.ts";
import { gitLines } from "./run.ts";
import { blobName, type Parents, readBlob, readIfThere } from "./snapshots.ts";

/** Git walks on until it has so many commits, and the first or the second is mostly the one. */
const SEARCH_LIMITS = [1, 2, 8];

/** The commit whose plan is applied, and the one from which its change is reckoned. */
export interface Step {
  theirs: string;
  base: string;
}

export function applying(commit: string): Step {
  return { theirs: commit, base: `${commit}^` };
}

export function reverting(commit: string): Step {
  return { theirs: `${commit}^`, base: commit };
}

/** The three plans that git merges to take the step. */
export async function versionsOf(root: string, step: Step): Promise<Three<Snapshot>> {
  const [base, ours, theirs] = await Promise.all(
    [step.base, "HEAD", step.theirs].map((name) => readIfThere(root, name)),
  );
  return { base: base!, ours: ours!, theirs: theirs! };
}

/** What an ID means on each side follows from where the two parted, as in a rebase. */
export function pickOf(commit: string, leavesBehind: Parents["leavesBehind"]): Parents {
  return { ours: "HEAD", theirs: commit, keeper: "ours", isRebase: true, leavesBehind };
}

/**
 * The latest commit that gave the file this text, on any branch, stashed or just fetched. With
 * `before`, its parent must have had that one.
 */
export async function commitWith(
  root: string,
  { path, text, before }: { path: string; text: string; before?: string },
): Promise<string | undefined> {
  const blob = await blobName(root, text);
  const follows = async (commit: string) =>
    before === undefined || (await readBlob(root, `${commit}^:./${path}`) ?? "") === before;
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
      if (found === blob && await follows(commit)) return commit;
    }
    if (commits.length < limit) break;
  }
  return undefined;
}
