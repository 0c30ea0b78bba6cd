/** A linked worktree in which someone else works, and whose state is therefore never trusted. */
import { symlinkSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "pathe";
import type { RunOptions, RunResult } from "../host/host.ts";
import { isLink } from "../host/links.ts";
import { delay, host, nativePath } from "../host/mod.ts";
import { replaceFile } from "../host/replace_file.ts";
import { copyIndexIfAny } from "./checkout.ts";
import { changesBetween, commitTree, literalPaths } from "./commits.ts";
import { unmergedPaths } from "./merging.ts";
import { PYTHON_CACHE_PATHSPEC } from "./python_cache.ts";
import { gitFolderOf, linkedWorktrees, type Repository, unfinishedIn } from "./repository.ts";
import {
  git,
  gitOutput,
  gitPaths,
  type GitPlace,
  listedPaths,
  NO_HOOKS,
  succeeded,
} from "./run.ts";
import pLimit from "p-limit";

/** Adding and removing read every worktree's entry, and fail on one that is half written. */
const inTurn = pLimit(1);

export class Worktree {
  constructor(
    private readonly repository: Repository,
    readonly top: string,
    readonly branch: string,
  ) {}

  /** Absent if the worktree is gone or broken. Git would then look in the folders above it. */
  get gitFolder(): string | undefined {
    const folder = host.stat(join(this.top, ".git"))?.kind === "file" && gitFolderOf(this.top);
    return folder && host.stat(folder) ? folder : undefined;
  }

  /**
   * Turns a folder that has the commit's files into the worktree, with its branch at that commit.
   * It takes over the index of the repository that the folder was lent, if any.
   */
  async attach(commit: string): Promise<void> {
    // Git adds a worktree only where there are no files, so its link is made nearby and then moved.
    const add = ["worktree", "add", "--quiet", "--no-checkout", "--no-track", "-B", this.branch];
    succeeded(await this.#administer(...add, this.#nearby, commit));
    const [gitFolder, link] = [gitFolderOf(this.#nearby)!, join(this.top, ".git")];
    // Git hands on the user's sparse checkout, but an agent needs all that the checks will see.
    if (host.stat(join(gitFolder, "info/sparse-checkout"))) {
      for (const name of ["info", "config.worktree"]) host.remove(join(gitFolder, name));
    }
    // git-crypt looks for its keys in the worktree's own git folder.
    const keys = join(this.repository.commonFolder, "git-crypt");
    if (host.stat(keys)) symlinkSync(nativePath(keys), join(gitFolder, "git-crypt"), "junction");
    copyIndexIfAny(join(link, "index"), join(gitFolder, "index"));
    host.remove(link);
    await inTurn(() => replaceFile(join(gitFolder, "gitdir"), `${link}\n`));
    host.rename(join(this.#nearby, ".git"), link);
    host.remove(this.#nearby);
  }

  /** Leaves only the files that are as `base` has them. Git does not miss the others. */
  async keepOnlyUnchanged(base: string): Promise<void> {
    await withoutHooks(this.top, "clean", "-ffdxq");
    const changed = (await changesBetween(this.top, base, "HEAD")).filter(({ after }) => after);
    const paths = [...changed.map(({ path }) => path), ...await this.#submodules(this.top)];
    const place = { cwd: this.top, stdin: paths.map((path) => `${path}\0`).join("") };
    await withoutHooks(place, "update-index", "--skip-worktree", "-z", "--stdin");
    for (const path of paths) {
      this.removeLinksTo(join(this.top, path));
      host.remove(join(this.top, path));
    }
  }

  /** Makes sure that writing to this path in it reaches nothing outside. */
  removeLinksTo(path: string): void {
    if (!path.startsWith(`${this.top}/`)) return;
    this.removeLinksTo(dirname(path));
    if (isLink(path)) host.remove(path);
  }

  /** Has git forget it, even if it is half made. The files and the branch stay. */
  async detach(): Promise<void> {
    const own = linkedWorktrees(this.repository.commonFolder)
      .filter(({ top }) => top === this.top || top === this.#nearby);
    // Without its link it counts as gone, however much of the rest a crash leaves.
    host.remove(join(this.top, ".git"));
    await inTurn(() => own.forEach(({ gitFolder }) => host.remove(gitFolder)));
    host.remove(this.#nearby);
  }

  /** It leaves the branch. */
  async remove(): Promise<void> {
    await this.detach();
    await rm(this.top, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Gives false if the branch is checked out somewhere, or is not there. */
  async deleteBranch(): Promise<boolean> {
    return (await this.#administer("branch", "--quiet", "-D", this.branch)).code === 0;
  }

  /** Call it only once nothing runs in the worktree: a killed git leaves its locks behind. */
  clearLocks(): void {
    const { gitFolder } = this;
    for (const name of gitFolder ? ["index", "HEAD"] : []) host.remove(`${gitFolder}/${name}.lock`);
    host.remove(join(this.repository.commonFolder, "refs/heads", `${this.branch}.lock`));
  }

  /** Why its files cannot be taken for work on top of `base`, as the end of "The agent …". */
  async disorder(base: string): Promise<string | undefined> {
    const unfinished = unfinishedIn(this.gitFolder!);
    if (unfinished) return `left a ${unfinished} half done`;
    const [branch, descent, files] = await Promise.all([
      git(this.top, "symbolic-ref", "--quiet", "HEAD"),
      git(this.top, "merge-base", "--is-ancestor", base, "HEAD"),
      gitPaths(this.top, ...NO_HOOKS, "ls-files", "-t", "-z"),
    ]);
    if (branch.code > 1) succeeded(branch);
    if (branch.stdout.trim() !== `refs/heads/${this.branch}`) return `left ${this.branch}`;
    if (descent.code === 1) return "rewrote the history that it was given";
    succeeded(descent);
    if (files.some((entry) => entry.startsWith("M"))) return "left conflicts unsettled";
    // The checks would see such a file as it is, and the commit would have it as it was.
    const hidden = files.find((entry) =>
      entry.startsWith("S") && host.stat(join(this.top, entry.slice(2)))
    );
    return hidden && `hid ${hidden.slice(2)} from git`;
  }

  /** The tree of its files, but with the `excluded` paths and Python's caches as `base` has them. */
  async writeTree(
    base: string,
    excluded: readonly string[],
    env?: Record<string, string>,
  ): Promise<string> {
    const place = { cwd: this.top, env };
    await this.#add(place, "--all");
    const { stdin: paths, args } = literalPaths(excluded);
    const stdin = `${paths}${PYTHON_CACHE_PATHSPEC}\0`;
    await withoutHooks({ ...place, stdin }, "reset", "--quiet", base, ...args);
    return await withoutHooks(place, "write-tree");
  }

  /** `writeTree` for an onlooker: it leaves the index to whoever is at work. */
  async peekTree(base: string, excluded: readonly string[]): Promise<string> {
    const index = `${this.gitFolder}/index.stepwell-${crypto.randomUUID()}`;
    try {
      const env = { GIT_INDEX_FILE: index };
      await withoutHooks({ cwd: this.top, env }, "read-tree", "HEAD");
      return await this.writeTree(base, excluded, env);
    } finally {
      host.remove(index);
    }
  }

  /** Moves its branch, index and tracked files to the commit. */
  async resetTo(commit: string): Promise<void> {
    await withoutHooks(this.top, "reset", "--quiet", "--hard", "--no-recurse-submodules", commit);
  }

  /** The files that git does not track, and the folders that it ignores as a whole. */
  async untracked(): Promise<string[]> {
    const list = async (...more: string[]) =>
      (await this.#others(...more)).map((path) => path.replace(/\/$/, ""));
    const [files, ignored] = await Promise.all([list(), list("--ignored", "--directory")]);
    // Git also calls a folder ignored if all in it happens to be, and then lists that as well.
    const parents = new Set(ignored.map((path) => dirname(path)));
    const inPackages = files.flatMap((path) =>
      /^(?:.*?\/)??node_modules(?=\/)/.exec(path)?.[0] ?? path
    );
    return [...new Set([...inPackages, ...ignored.filter((path) => !parents.has(path))])];
  }

  /** Removes the files that `git add --all` would newly take, apart from these. */
  async removeUntracked(kept: readonly string[]): Promise<void> {
    const isKept = (path: string) => kept.some((other) => `${path}/`.startsWith(`${other}/`));
    for (const path of await this.#others()) {
      if (!path.endsWith("/") && !isKept(path)) host.remove(join(this.top, path));
    }
  }

  async #others(...more: string[]): Promise<string[]> {
    const args = ["ls-files", "-z", "--others", "--exclude-standard", ...more];
    return listedPaths(await git(this.top, ...NO_HOOKS, ...args));
  }

  /**
   * Merges the changes between `base` and `head` into `onto`, even if `onto` no longer has `base`.
   * The worktree must be clean and at `head`. Conflicts stay in the files, with their markers.
   */
  async merge(
    { base, head, onto }: { base: string; head: string; onto: string },
  ): Promise<{ commit: string; tree: string; conflicts: string[] }> {
    const env = { [`GITHEAD_${head}`]: "your work", [`GITHEAD_${onto}`]: "trunk" };
    const merged = await git(
      { cwd: this.top, env },
      ...NO_HOOKS,
      "merge-recursive",
      base,
      "--",
      head,
      onto,
    );
    let conflicts: string[] = [];
    if (merged.code !== 0) {
      conflicts = await unmergedPaths(this.top);
      if (conflicts.length === 0) succeeded(merged);
      await this.#add({ cwd: this.top }, "--update");
    }
    const tree = await withoutHooks(this.top, "write-tree");
    const message = "Bring in the trunk";
    return {
      commit: await commitTree(this.top, tree, { parents: [head, onto], message }),
      tree,
      conflicts,
    };
  }

  get #nearby(): string {
    return `${this.top}-new`;
  }

  async #submodules(place: GitPlace): Promise<string[]> {
    const staged = await gitPaths(place, ...NO_HOOKS, "ls-files", "-z", "--stage");
    return staged.flatMap((entry) => /^160000 .*?\t([^]*)/.exec(entry)?.[1] ?? []);
  }

  /** `git add` would start git in each repository within, whose settings may be the agent's. */
  async #add(place: RunOptions, which: "--all" | "--update"): Promise<void> {
    const recorded = await this.#submodules(place);
    // Git would never look at the files of a folder that has stopped being a repository.
    const former = recorded.filter((path) => {
      const entries = host.readFolder(join(this.top, path));
      return entries.length > 0 && !entries.some(({ name }) => name === ".git");
    });
    if (former.length > 0) {
      await withoutHooks(place, "update-index", "--force-remove", "--", ...former);
    }
    const inner = recorded.filter((path) => !former.includes(path));
    if (inner.length > 0) {
      await withoutHooks(place, "update-index", "--remove", "--", ...inner);
    }
    const others = inner.map((path) => `:(exclude,literal)${path}`);
    await withoutHooks(place, "add", which, "--", ...others);
  }

  /** Another process may be adding a worktree just then, so it tries twice. */
  #administer(...args: string[]): Promise<RunResult> {
    return inTurn(async () => {
      const result = await git(this.repository.top, ...args);
      if (result.code === 0) return result;
      await delay(200);
      return await git(this.repository.top, ...args);
    });
  }
}

function withoutHooks(place: GitPlace, ...args: string[]): Promise<string> {
  return gitOutput(place, ...NO_HOOKS, ...args);
}
