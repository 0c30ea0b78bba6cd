/** What a branch has added since it left another, and the files as they were then. */
import { join } from "pathe";
import { quote, StepwellError } from "../base/error.ts";
import { readText } from "../host/text_file.ts";
import { readBlobs } from "./blobs.ts";
import { commonCommit, findCommits } from "./history.ts";
import { findRepository, type Repository } from "./repository.ts";
import { gitPaths, refuseForeignOwner, resolveCommit } from "./run.ts";

export interface History {
  /** The merge base. */
  base: string;
  /** The commit that the ref names. */
  tip: string;
  /** The commits that HEAD has and the other branch lacks, newest first. */
  commits: { id: string; message: string }[];
}

/** Fails with what to fetch, unless the clone has all of that history. */
export async function historySince(root: string, ref: string): Promise<History> {
  const { commonFolder } = requireRepository(root);
  const cutOff: string[] = readText(join(commonFolder, "shallow"))?.match(/\w+/g) ?? [];
  // A clone made for CI has the remote's branches, but none of its own.
  const tip = !ref.startsWith("-") &&
    (await resolveCommit(root, ref) ?? await resolveCommit(root, `origin/${ref}`));
  if (!tip) {
    await refuseForeignOwner(root);
    throw unknownRef(ref, { isShallow: cutOff.length > 0 });
  }
  const [base, commits] = await Promise.all([
    commonCommit(root, tip, "HEAD"),
    findCommits(root, { revisions: ["HEAD", `^${tip}`] }),
  ]);
  if (base && !commits.some(({ id }) => cutOff.includes(id))) return { base, tip, commits };
  if (cutOff.length > 0) {
    const message = `the clone is too shallow to show what was done since ${quote(ref)}`;
    throw new StepwellError("SHALLOW_CLONE", message, { hint: fetchHint(ref, "--unshallow ") });
  }
  throw new StepwellError("NO_MERGE_BASE", `HEAD and ${quote(ref)} have no commit in common`, {
    hint: "Name the branch that this work will be merged into.",
  });
}

/**
 * The texts that a commit has of these files, and of the other files in these folders that are
 * `wanted`. Paths start at `root`, or at `prefix` below the repository's top. Links within the
 * repository are followed.
 */
export async function readFilesAt(
  root: string,
  commit: string,
  places: {
    files: readonly string[];
    folders: readonly string[];
    wanted(path: string): boolean;
    prefix?: string;
  },
): Promise<Map<string, string>> {
  const { top, prefix: own } = requireRepository(root);
  const { files, folders, wanted, prefix = own } = places;
  const read = async (paths: readonly string[]) => {
    const names = paths.map((path) => `${commit}:${join(prefix, path)}`);
    const texts = await readBlobs(top, names, { followLinks: true });
    return texts.flatMap((text, index) =>
      text === undefined ? [] : [[paths[index]!, text] as const]
    );
  };
  const fromTop = folders.map((folder) => join(prefix, folder));
  const [texts, listing] = await Promise.all([
    read(files),
    gitPaths(top, "ls-tree", "-r", "-z", "--name-only", commit, "--", ...fromTop),
  ]);
  const others = listing
    .map((path) => path.slice(prefix ? prefix.length + 1 : 0))
    .filter((path) => wanted(path) && !files.includes(path));
  return new Map([...texts, ...await read(others)]);
}

/** The folder below the repository's top from which `root` has taken over this file since a commit. */
export async function formerFolder(
  root: string,
  commit: string,
  name: string,
): Promise<string | undefined> {
  const { top, prefix } = requireRepository(root);
  const options = ["-z", "--name-only", "--no-renames", "--diff-filter=D"];
  const gone = await gitPaths(top, "diff", ...options, commit, "--", `:(glob)**/${name}`);
  const folders = gone.map((path) => path.split("/").slice(0, -1));
  const likely = folders.length > 1
    ? folders.filter((parts) => parts.at(-1) === prefix.split("/").at(-1))
    : folders;
  return likely.length === 1 ? likely[0]!.join("/") : undefined;
}

function requireRepository(root: string): Repository {
  const repository = findRepository(root);
  if (repository) return repository;
  throw new StepwellError("NOT_A_GIT_REPO", "the project is in no git repository", {
    hint: "Run this in a clone, which has the history to compare with.",
  });
}

function unknownRef(ref: string, { isShallow }: { isShallow: boolean }): StepwellError {
  const message = `this ${isShallow ? "shallow " : ""}clone has no branch or commit ${quote(ref)}`;
  return new StepwellError(isShallow ? "SHALLOW_CLONE" : "UNKNOWN_REF", message, {
    hint: isShallow ? fetchHint(ref, "--unshallow ") : `Check the name. ${fetchHint(ref, "")}`,
  });
}

function fetchHint(ref: string, option: string): string {
  const branch = ref.replace(/^(?:refs\/(?:remotes|heads)\/)?(?:origin\/)?/, "");
  const isBranch = /^\w[\w./-]*$/.test(branch) && !/^(?:HEAD|[0-9a-f]{7,})$/.test(branch);
  const refspec = isBranch ? ` ${branch}:refs/remotes/origin/${branch}` : "";
  return `Fetch it with \`git fetch ${option}origin${refspec}\`. In CI, give the checkout ` +
    "`fetch-depth: 0` on GitHub, or `GIT_DEPTH: 0` on GitLab.";
}
