/** Git's merges: making one, and reading the state of one that is running or has stopped. */
import process from "node:process";
import { join } from "pathe";
import { readText } from "../host/text_file.ts";
import { storeBlob } from "./blobs.ts";
import {
  complaintOf,
  git,
  gitAnswer,
  type GitFailure,
  gitFailure,
  gitFolder,
  gitLines,
  gitOutput,
  listedPaths,
  resolveCommit,
} from "./run.ts";

const USUAL_MARKER_SIZE = 7;

/** A line that git's own message for a squash has, as an extended regular expression. */
export const SQUASH_MESSAGE = "^commit [0-9a-f]{40,64}";

/** A merge in which the caller has settled some files itself. Paths start at the top. */
interface SettledMerge {
  commit: string;
  message: string;
  /** They replace what git makes of these files. */
  texts: ReadonlyMap<string, string>;
  /** The files that the caller could not settle. */
  conflicts: readonly string[];
  /** A merge driver that need not run, because `texts` has its files. */
  idleDriver: string;
}

/** Merges a commit into the branch, whose tree must be clean. A merge that fails is taken back. */
export async function commitMerge(
  top: string,
  merge: SettledMerge,
): Promise<GitFailure | undefined> {
  const noDriver = ["-c", `merge.${merge.idleDriver}.driver=false`];
  const options = ["--no-ff", "--no-commit", "--no-squash"];
  const started = await git(top, ...noDriver, "merge", ...options, merge.commit);
  if (!await resolveCommit(top, "MERGE_HEAD")) {
    return gitFailure("MERGE_REFUSED", "git refused the merge", { detail: complaintOf(started) });
  }
  try {
    for (const [path, text] of merge.texts) await stage(top, path, text);
    const files = [...new Set([...merge.conflicts, ...await unmergedPaths(top)])];
    if (files.length > 0) {
      const advice =
        "the changes conflict, so the merge was taken back; settle them with `git merge`";
      return gitFailure("MERGE_CONFLICT", advice, { files });
    }
    const committed = await git(top, "commit", "--quiet", `--message=${merge.message}`);
    if (committed.code === 0) return undefined;
    return gitFailure("MERGE_REFUSED", "git refused the commit, so the merge was taken back", {
      detail: complaintOf(committed),
    });
  } finally {
    if (await resolveCommit(top, "MERGE_HEAD")) await gitOutput(top, "merge", "--abort");
  }
}

/** The tree that merging two commits gives. None after a conflict, or from a git older than 2.38. */
export async function mergedTree(
  top: string,
  one: string,
  other: string,
): Promise<string | undefined> {
  return (await gitAnswer(top, "merge-tree", "--write-tree", one, other))?.trim();
}

/** The files below `cwd` that git holds for unmerged. */
export async function unmergedPaths(cwd: string): Promise<string[]> {
  const entries = listedPaths(await git(cwd, "ls-files", "-z", "--unmerged"));
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf("\t") + 1)))];
}

/** Tells git that the files are settled. */
export async function markSettled(root: string, paths: readonly string[]): Promise<void> {
  if (paths.length > 0) {
    await gitOutput(root, "--literal-pathspecs", "add", "--force", "--", ...paths);
  }
}

/** In a merge driver, the commits that git is merging in. It names them only in the environment. */
export function commitsBeingMerged(): string[] {
  return Object.keys(process.env).flatMap((name) =>
    /^GITHEAD_([\da-f]+)$/i.exec(name)?.[1]?.toLowerCase() ?? []
  );
}

/** The commit whose merge or squash waits to be committed. */
export async function uncommittedMerge(root: string): Promise<string | undefined> {
  const folder = await gitFolder(root);
  const read = (name: string) => readText(join(folder, name)) ?? "";
  return /^[\da-f]+/.exec(read("MERGE_HEAD"))?.[0] ??
    await squashedCommit(root, read("SQUASH_MSG"));
}

/** A squash names its commits only in the message that git prepares, the newest first. */
export async function squashedCommit(root: string, message: string): Promise<string | undefined> {
  const commit = /^commit ([\da-f]+).*\n(?:Merge: .*\n)?Author: /m.exec(message)?.[1];
  return commit && await resolveCommit(root, commit);
}

/** How git would mark a conflict in the file, by `conflict-marker-size` and `merge.conflictStyle`. */
export async function markerStyle(
  root: string,
  path: string,
): Promise<{ size: number; showsBase: boolean }> {
  const [attribute = "", style = ""] = await Promise.all([
    gitAnswer(root, "check-attr", "conflict-marker-size", "--", path),
    gitAnswer(root, "config", "--get", "merge.conflictStyle"),
  ]);
  const size = Number(/: (\d+)\s*$/.exec(attribute)?.[1]) || USUAL_MARKER_SIZE;
  return { size, showsBase: /diff3/.test(style) };
}

/** Goes through the index, so that the working file gets the line ends that git would give it. */
async function stage(top: string, path: string, text: string): Promise<void> {
  const blob = await storeBlob(top, text);
  const [entry = "100644"] = await gitLines(top, "ls-files", "--stage", "--", `:(literal)${path}`);
  await gitOutput(top, "update-index", "--add", "--cacheinfo", entry.slice(0, 6), blob, path);
  await gitOutput(top, "checkout-index", "--force", "--index", "--", path);
}
