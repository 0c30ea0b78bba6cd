/** What git knows of the files in a working tree. */
import { quotedPath } from "./commits.ts";
import { findRepository } from "./repository.ts";
import { git, gitAnswer, listedPaths, succeeded } from "./run.ts";

/** `MODE ID` by path below the tree's top. A file without has yet to be read, and may be gone. */
export type Listing = Map<string, string | undefined>;

/** The tracked files and the untracked ones that are not ignored. */
export async function listWithGit(top: string): Promise<Listing | undefined> {
  // The index is parsed while git still looks at the files.
  const [changed, listing] = await Promise.all([
    gitAnswer(top, "ls-files", "-z", "--modified", "--others", "--exclude-standard"),
    gitAnswer(top, "ls-files", "-z", "--stage", "-v").then(parseIndex),
  ]);
  if (changed === undefined) return undefined;
  for (const path of changed.split("\0").slice(0, -1)) {
    listing?.set(path.replace(/\/$/, ""), undefined);
  }
  return listing;
}

function parseIndex(text: string | undefined): Listing | undefined {
  if (text === undefined) return undefined;
  const listing: Listing = new Map();
  for (let start = 0, end; (end = text.indexOf("\0", start)) >= 0; start = end + 1) {
    // `H 100644 ID 0<tab>PATH`. Another tag is a file that git does not look at.
    const tab = text.indexOf("\t", start);
    const isKnown = text[start] === "H";
    listing.set(text.slice(tab + 1, end), isKnown ? text.slice(start + 2, tab - 2) : undefined);
  }
  return listing;
}

/** The files in the index, and in those of its submodules. */
export async function trackedPaths(top: string): Promise<string[]> {
  return (await gitAnswer(top, "ls-files", "-z", "--recurse-submodules"))?.split("\0") ?? [];
}

/** The ignored files, and the folders that are ignored as a whole. */
export async function ignoredPaths(top: string): Promise<string[]> {
  const options = ["--others", "--ignored", "--exclude-standard", "--directory"];
  return listedPaths(await git(top, "ls-files", "-z", "--no-empty-directory", ...options));
}

/** git applies the same line-end and LFS filters as a commit would. */
export async function idsFromGit(top: string, paths: readonly string[]): Promise<string[]> {
  const lines = paths.map((path) => `${quotedPath(path)}\n`);
  const ids = await gitAnswer({ cwd: top, stdin: lines.join("") }, "hash-object", "--stdin-paths");
  return ids?.split("\n") ?? [];
}

/** The commit that is checked out, and whether the tree differs from it. */
export async function gitState(root: string): Promise<{ commit?: string; dirty?: boolean }> {
  const args = ["status", "--porcelain=v2", "--branch", "--no-ahead-behind", "-unormal"];
  const status = findRepository(root) && await gitAnswer(root, ...args);
  if (!status) return {};
  return { commit: /^# branch\.oid (\w+)$/m.exec(status)?.[1], dirty: /^[^#\n]/m.test(status) };
}

/** The files with changes that are not committed, from the top of the worktree. */
export async function uncommitted(cwd: string): Promise<{ path: string; isTracked: boolean }[]> {
  const options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all"];
  const status = succeeded(await git(cwd, "--no-optional-locks", "status", ...options));
  return listedPaths(status).map((line) => ({ path: line.slice(3), isTracked: line[0] !== "?" }));
}

/** Every changed or untracked file, from the repository's top, and the path of `root` below it. */
export async function changedPaths(root: string): Promise<{ prefix: string; paths: string[] }> {
  const [prefix, files] = await Promise.all([
    git(root, "rev-parse", "--show-prefix").then(succeeded),
    uncommitted(root),
  ]);
  return { prefix: prefix.stdout.replace(/\n$/, ""), paths: files.map(({ path }) => path) };
}

/** Those of these paths below the repository's top that are tracked, and differ from a commit. */
export async function modifiedAmong(
  root: string,
  paths: readonly string[],
  commit = "HEAD",
): Promise<string[]> {
  const specs = paths.map((path) => `:(top,literal)${path}`);
  const options = ["-z", "--name-only", "--no-renames"];
  return listedPaths(succeeded(await git(root, "diff", ...options, commit, "--", ...specs)));
}

export async function moveTracked(root: string, from: string, to: string): Promise<void> {
  succeeded(await git(root, "mv", "--", from, to));
}
