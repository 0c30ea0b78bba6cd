/** What a branch has added since it left another, and the files as they were then. */
import { quote, StepwellError } from "../base/error.ts";
import { join } from "../host/path.ts";
import { readText } from "../host/text_file.ts";
import { findRepository, type Repository } from "./repository.ts";
import { git, gitLines, listedPaths, resolveCommit, succeeded } from "./run.ts";

export interface History {
  /** The merge base. */
  base: string;
  /** The commits that HEAD has and the other branch lacks, newest first. */
  commits: { id: string; message: string }[];
}

/** Fails with what to fetch, unless the clone has all of that history. */
export async function historySince(root: string, ref: string): Promise<History> {
  const { commonFolder } = requireRepository(root);
  const cutOff: string[] = readText(join(commonFolder, "shallow"))?.match(/\w+/g) ?? [];
  // A clone made for CI has the remote's branches, but none of its own.
  const other = !ref.startsWith("-") &&
    (await resolveCommit(root, ref) ?? await resolveCommit(root, `origin/${ref}`));
  if (!other) throw unknownRef(ref, { isShallow: cutOff.length > 0 });
  const [[base], log] = await Promise.all([
    gitLines(root, "merge-base", other, "HEAD"),
    git(root, "log", "-z", "--no-show-signature", "--format=%H %B", `${other}..HEAD`, "--"),
  ]);
  const commits = listedPaths(succeeded(log)).map((entry) => {
    const space = entry.indexOf(" ");
    return { id: entry.slice(0, space), message: entry.slice(space + 1) };
  });
  if (base && !commits.some(({ id }) => cutOff.includes(id))) return { base, commits };
  if (cutOff.length > 0) {
    const message = `the clone is too shallow to show what was done since ${quote(ref)}`;
    throw new StepwellError("SHALLOW_CLONE", message, { hint: fetchHint(ref, "--unshallow ") });
  }
  throw new StepwellError("NO_MERGE_BASE", `HEAD and ${quote(ref)} have no commit in common`, {
    hint: "Name the branch that this work will be merged into.",
  });
}

/**
 * The texts that a commit has of these files, and of those files in these folders that are
 * `wanted`. Paths start at `root`, and links within the repository are followed.
 */
export async function readFilesAt(
  root: string,
  commit: string,
  places: { files: readonly string[]; folders: readonly string[]; wanted(path: string): boolean },
): Promise<Map<string, string>> {
  const { prefix } = requireRepository(root);
  const find = (paths: readonly string[]) =>
    findObjects(root, paths.map((path) => `${commit}:${join(prefix, path)}`));
  const trees = await find(places.folders);
  const listed = await Promise.all(places.folders.map(async (folder, position) => {
    const tree = trees[position];
    if (tree?.type !== "tree") return [];
    const names = await git(root, "ls-tree", "--full-tree", "-z", "--name-only", tree.id);
    return listedPaths(succeeded(names)).map((name) => `${folder}/${name}`);
  }));
  const inFolders = listed.flat().filter((path) => !path.includes("\n") && places.wanted(path));
  const paths = [...new Set([...places.files, ...inFolders])];
  const blobs = (await find(paths)).flatMap((object, position) =>
    object?.type === "blob" ? { id: object.id, path: paths[position]! } : []
  );
  const header = crypto.randomUUID();
  const stdin = blobs.map(({ id }) => `${id}\n`).join("");
  const batch = succeeded(await git({ cwd: root, stdin }, "cat-file", `--batch=${header}`));
  const texts = batch.stdout.split(`${header}\n`);
  return new Map(blobs.map(({ path }, position) => [path, texts[position + 1]!.slice(0, -1)]));
}

async function findObjects(
  root: string,
  names: readonly string[],
): Promise<({ id: string; type: string } | undefined)[]> {
  const stdin = names.map((name) => `${name}\n`).join("");
  const answer = await git({ cwd: root, stdin }, "cat-file", "--batch-check", "--follow-symlinks");
  // The answer for a link that leads nowhere takes two lines.
  const answers = /^(?:(?:symlink|dangling|loop|notdir) \d+\n.*|(\w+) (\w+) \d+|.+)$/gm;
  return Array.from(
    succeeded(answer).stdout.matchAll(answers),
    ([, id, type]) => id ? { id, type: type! } : undefined,
  );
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
