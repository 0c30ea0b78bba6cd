/** Commits that are made only to be checked out. No ref, index or file of the user's changes. */
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "pathe";
import { host } from "../host/mod.ts";
import { copyIndexIfAny, ON_OWN_INDEX } from "./checkout.ts";
import { changesBetween, type TreeEdit, treeOf, treeWith } from "./commits.ts";
import { entriesIn } from "./listing.ts";
import { PYTHON_CACHE_PATHSPEC } from "./python_cache.ts";
import { gitFolder, gitOutput, headCommit } from "./run.ts";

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

/**
 * A commit of the whole worktree that holds `root`, as `git add --all` would stage it, but for
 * Python's caches. It is HEAD itself if nothing differs. Of a submodule it records the commit, and
 * no uncommitted edit.
 */
export async function snapshotFolder(root: string): Promise<string> {
  const [folder, head] = await Promise.all([gitFolder(root), headCommit(root)]);
  const scratch = mkdtempSync(`${tmpdir()}/stepwell-index-`);
  // Without optional locks, git does not refresh the index of a submodule that it looks into.
  const env = { GIT_INDEX_FILE: `${scratch}/index`, GIT_OPTIONAL_LOCKS: "0" };
  const run = (...args: string[]) => gitOutput({ cwd: root, env }, ...ON_OWN_INDEX, ...args);
  try {
    // The user's index knows which files need no reading, and which are left out on purpose.
    copyIndexIfAny(`${folder}/index`, env.GIT_INDEX_FILE);
    // `add` alone would pass over a changed file that is marked as unchanged.
    await run("update-index", "-q", "--unmerged", "--really-refresh");
    const butCaches = PYTHON_CACHE_PATHSPEC.replace(":(", ":(exclude,");
    await run("add", "--all", "--sparse", "--", ":/", butCaches);
    // A partial clone would otherwise fetch every file, only to see that it exists.
    const tree = await run("write-tree", "--missing-ok");
    return head && tree === await treeOf(root, head) ? head : await commitOn(root, tree, head);
  } finally {
    host.remove(scratch);
  }
}

/** All paths start at the repository's top. It gives `base` itself if nothing differs. */
export async function mixTrees(root: string, { base, take, texts }: Mix): Promise<string> {
  const parent = await gitOutput(root, "rev-parse", "--verify", `${base}^{commit}`);
  const wanted = new Set(take?.paths);
  const isWanted = (path: string): boolean =>
    wanted.has(path) || path.includes("/") && isWanted(path.slice(0, path.lastIndexOf("/")));
  const changes = take ? await changesBetween(root, parent, take.from) : [];
  const edits: TreeEdit[] = changes.filter(({ path }) => isWanted(path));
  for (const [path, text] of texts ?? []) {
    const isProgram = (await entriesIn(root, parent)).get(path)?.startsWith("100755");
    edits.push({ path, after: { text, mode: isProgram ? "100755" : "100644" } });
  }
  return await withEdits(root, parent, edits);
}

/** `base`, with those of its files moved that `head` has moved from one folder to the other. */
export async function withFilesMoved(
  root: string,
  { base, head, from, to }: Record<"base" | "head" | "from" | "to", string>,
): Promise<string> {
  const changes = await changesBetween(root, base, head);
  const added = new Set(changes.filter(({ before }) => !before).map(({ path }) => path));
  const edits = changes.flatMap(({ path, before, after }) => {
    const target = join(to, relative(`/${from}`, `/${path}`));
    return before && !after && added.has(target) ? [{ path }, { path: target, after: before }] : [];
  });
  return await withEdits(root, base, edits);
}

async function withEdits(root: string, parent: string, edits: TreeEdit[]): Promise<string> {
  if (edits.length === 0) return parent;
  const before = await treeOf(root, parent);
  const tree = await treeWith(root, before, edits);
  return tree === before ? parent : await commitOn(root, tree, parent);
}

function commitOn(cwd: string, tree: string, parent: string | undefined): Promise<string> {
  const parents = parent ? ["-p", parent] : [];
  return gitOutput({ cwd, env: IDENTITY }, "commit-tree", ...parents, "-m", "Snapshot", tree);
}
