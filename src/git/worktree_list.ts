/** The worktrees of a repository as lines of work, each compared with the trunk. */
import { dirname, join } from "pathe";
import { absolutePath, host } from "../host/mod.ts";
import { textAt } from "./commits.ts";
import { gitFolderOf } from "./repository.ts";
import {
  complaintOf,
  git,
  gitAnswer,
  gitLines,
  gitOutput,
  headCommit,
  listedPaths,
} from "./run.ts";

/** Folders that exist to hold worktrees, below the main one. */
const WORKTREE_FOLDERS = [".worktrees", ".claude/worktrees"];

export interface Worktree {
  path: string;
  /** Absent while no branch is checked out. */
  branch?: string;
  /** Absent before the first commit. */
  commit?: string;
  /** Whether it is a bare repository, which has no files. */
  isBare: boolean;
  /** Whether its folder is gone. */
  isPrunable: boolean;
}

/** How a commit stands to the trunk's. Paths are relative to the top of the worktree. */
export interface Divergence {
  ahead: number;
  behind: number;
  ownFiles: string[];
  trunkFiles: string[];
  /** The files that both have changed since they parted. */
  overlap: string[];
}

/** The main worktree comes first. */
export async function listWorktrees(root: string): Promise<Worktree[]> {
  const records = (await gitOutput(root, "worktree", "list", "--porcelain")).split("\n\n");
  return await Promise.all(records.map(async (record) => {
    const value = (name: string) => new RegExp(`^${name}(?: |$)(.*)`, "m").exec(record)?.[1];
    const path = absolutePath(value("worktree")!);
    const isBare = value("bare") !== undefined;
    const head = async (...args: string[]) => (await gitLines(path, ...args, "HEAD"))[0];
    const branch = isBare ? await head("symbolic-ref") : value("branch");
    const commit = isBare ? await head("rev-parse", "--quiet", "--verify") : value("HEAD");
    return {
      path,
      branch: branch?.replace(/^refs\/heads\//, ""),
      commit: commit && /[^0]/.test(commit) ? commit : undefined,
      isBare,
      isPrunable: value("prunable") !== undefined || !host.stat(path),
    };
  }));
}

export async function divergence(
  root: string,
  { commit, trunk }: { commit: string | undefined; trunk: string | undefined },
): Promise<Divergence> {
  if (!commit || !trunk || commit === trunk) {
    return { ahead: 0, behind: 0, ownFiles: [], trunkFiles: [], overlap: [] };
  }
  const options = ["--name-only", "--no-renames", "--no-relative", "-z"];
  const changed = async (range: string) => listedPaths(await git(root, "diff", ...options, range));
  const [counts, ownFiles, trunkFiles] = await Promise.all([
    gitOutput(root, "rev-list", "--left-right", "--count", `${commit}...${trunk}`),
    changed(`${trunk}...${commit}`),
    changed(`${commit}...${trunk}`),
  ]);
  const [ahead = 0, behind = 0] = counts.split("\t").map(Number);
  const ofTrunk = new Set(trunkFiles);
  const overlap = ownFiles.filter((file) => ofTrunk.has(file));
  return { ahead, behind, ownFiles, trunkFiles, overlap };
}

/** Folders that were worktrees of this repository, and that git no longer knows. */
export function findHusks(worktrees: readonly Worktree[], commonFolder: string): string[] {
  const known = worktrees.map(({ path }) => path);
  const dedicated = WORKTREE_FOLDERS.map((name) => join(known[0]!, name));
  const isHusk = (path: string) => {
    try {
      const gitFolder = gitFolderOf(path);
      if (gitFolder) return dirname(dirname(gitFolder)) === commonFolder;
      return dedicated.includes(dirname(path)) && !host.stat(join(path, ".git"));
    } catch {
      // A neighbour that cannot be read is someone else's.
      return false;
    }
  };
  return [...new Set([...dedicated, ...known.map((path) => dirname(path))])]
    .flatMap((folder) =>
      host.readFolder(folder).flatMap(({ name, kind }) =>
        kind === "folder" ? join(folder, name) : []
      )
    )
    .filter((path) => !known.some((other) => `${other}/`.startsWith(`${path}/`)) && isHusk(path))
    .sort();
}

/** Moves the branch of a worktree on to a later commit. Gives git's complaint, if it refuses. */
export async function fastForward(
  { path, branch, isBare }: Pick<Worktree, "path" | "branch" | "isBare">,
  commit: string,
): Promise<string | undefined> {
  const result = isBare
    ? await git(path, "fetch", "--quiet", ".", `${commit}:refs/heads/${branch}`)
    : await git(path, "merge", "--ff-only", "--no-squash", commit);
  return result.code === 0 ? undefined : complaintOf(result);
}

export async function filesChangedSince(top: string, commit: string): Promise<string[]> {
  return listedPaths(await git(top, "diff", "--name-only", "-z", commit, "HEAD"));
}

/** Both are empty before the first commit. */
export async function lastCommit(root: string): Promise<{ time: string; subject: string }> {
  const format = ["--no-show-signature", "--format=%cI%n%s"];
  const [time = "", subject = ""] = await gitLines(root, "log", "-1", ...format);
  return { time, subject };
}

/**
 * A file as it was in the last commit that two worktrees share; `undefined` where git has no
 * answer, or is missing.
 */
export async function sharedText(
  path: string,
  { root, other }: { root: string; other: string },
): Promise<string | undefined> {
  const head = await headCommit(root);
  const commit = head && (await gitAnswer(other, "merge-base", "HEAD", head))?.trim();
  return commit && await textAt(root, commit, path);
}
