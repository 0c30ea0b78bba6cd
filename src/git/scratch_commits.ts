/** Commits that are made only to be checked out. No ref, index or file of the user's changes. */
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "pathe";
import { host } from "../host/mod.ts";
import { copyIndexIfAny, ON_OWN_INDEX } from "./checkout.ts";
import { changesBetween, treeOf } from "./commits.ts";
import { PYTHON_CACHE_PATHSPEC } from "./python_cache.ts";
import { git, gitFolder, gitOutput, headCommit, listedPaths } from "./run.ts";

/** A machine may have no user, as in CI. */
const IDENTITY = {
  GIT_AUTHOR_NAME: "stepwell",
  GIT_AUTHOR_EMAIL: "",
  GIT_COMMITTER_NAME: "stepwell",
  GIT_COMMITTER_EMAIL: "",
};

interface Mix {
  /** The commit whose files it has, but for those below. */
  base: string;
  /** These files or folders are as the commit `from` has them, or are gone if it lacks them. */
  take?: { from: string; paths: readonly string[] };
  /** The last word on these files. They are stored as given, with no filter. */
  texts?: ReadonlyMap<string, string>;
}

interface ScratchIndex {
  path: string;
  run(args: readonly string[], stdin?: string): Promise<string>;
}

/**
 * A commit of the whole worktree that holds `root`, as `git add --all` would stage it, but for
 * Python's caches. It is HEAD itself if nothing differs. Of a submodule it records the commit, and
 * no uncommitted edit.
 */
export async function snapshotFolder(root: string): Promise<string> {
  const [folder, head] = await Promise.all([gitFolder(root), headCommit(root)]);
  return await commitIndex(root, head, async (index) => {
    // The user's index knows which files need no reading, and which are left out on purpose.
    copyIndexIfAny(`${folder}/index`, index.path);
    // `add` alone would pass over a changed file that is marked as unchanged.
    await index.run(["update-index", "-q", "--unmerged", "--really-refresh"]);
    const butCaches = PYTHON_CACHE_PATHSPEC.replace(":(", ":(exclude,");
    await index.run(["add", "--all", "--sparse", "--", ":/", butCaches]);
  });
}

/** All paths start at the repository's top. It gives `base` itself if nothing differs. */
export async function mixTrees(root: string, { base, take, texts }: Mix): Promise<string> {
  const parent = await gitOutput(root, "rev-parse", "--verify", `${base}^{commit}`);
  const wanted = new Set(take?.paths);
  const isWanted = (path: string): boolean =>
    wanted.has(path) || path.includes("/") && isWanted(path.slice(0, path.lastIndexOf("/")));
  const changes = take ? await changesBetween(root, parent, take.from) : [];
  const lines = changes.filter(({ path }) => isWanted(path)).map(({ path, before, after }) =>
    after ? `${after.mode} ${after.blob}\t${path}\0` : `0 ${before!.blob}\t${path}\0`
  );
  for (const [path, stdin] of texts ?? []) {
    const [blob, [entry]] = await Promise.all([
      gitOutput({ cwd: root, stdin }, "hash-object", "-w", "--stdin"),
      git(root, "--literal-pathspecs", "ls-tree", "-z", "--full-tree", parent, "--", path)
        .then(listedPaths),
    ]);
    lines.push(`${entry?.startsWith("100755") ? "100755" : "100644"} ${blob}\t${path}\0`);
  }
  return await withEntries(root, parent, lines);
}

/** `base`, with those of its files moved that `head` has moved from one folder to the other. */
export async function withFilesMoved(
  root: string,
  { base, head, from, to }: Record<"base" | "head" | "from" | "to", string>,
): Promise<string> {
  const changes = await changesBetween(root, base, head);
  const added = new Set(changes.filter(({ before }) => !before).map(({ path }) => path));
  const lines = changes.flatMap(({ path, before, after }) => {
    const target = join(to, relative(`/${from}`, `/${path}`));
    if (!before || after || !added.has(target)) return [];
    return [`0 ${before.blob}\t${path}\0`, `${before.mode} ${before.blob}\t${target}\0`];
  });
  return await withEntries(root, base, lines);
}

/** Takes lines for `git update-index --index-info`. */
async function withEntries(root: string, parent: string, lines: string[]): Promise<string> {
  if (lines.length === 0) return parent;
  return await commitIndex(root, parent, async (index) => {
    await index.run(["read-tree", parent]);
    await index.run(["update-index", "-z", "--index-info"], lines.join(""));
  });
}

async function commitIndex(
  cwd: string,
  parent: string | undefined,
  fill: (index: ScratchIndex) => Promise<void>,
): Promise<string> {
  const folder = mkdtempSync(`${tmpdir()}/stepwell-index-`);
  const path = `${folder}/index`;
  // Without optional locks, git does not refresh the index of a submodule that it looks into.
  const env = { ...IDENTITY, GIT_INDEX_FILE: path, GIT_OPTIONAL_LOCKS: "0" };
  const run: ScratchIndex["run"] = (args, stdin) =>
    gitOutput({ cwd, env, stdin }, ...ON_OWN_INDEX, ...args);
  try {
    await fill({ path, run });
    // A partial clone would otherwise fetch every file, only to see that it exists.
    const tree = await run(["write-tree", "--missing-ok"]);
    if (parent && tree === await treeOf(cwd, parent)) return parent;
    return await run(["commit-tree", ...parent ? ["-p", parent] : [], "-m", "Snapshot", tree]);
  } finally {
    host.remove(folder);
  }
}
