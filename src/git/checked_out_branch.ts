/**
 * Moves a branch forward under a person who is working on it. `git merge --ff-only` will not do,
 * since it refuses files that have uncommitted edits, even where the caller knows how to keep them.
 *
 * Like git, it holds `index.lock` meanwhile, so that no commit can catch half of the change.
 */
import { join } from "pathe";
import { host } from "../host/mod.ts";
import { copyIndex } from "./checkout.ts";
import { changesBetween, stageFiles, type StoredFile } from "./commits.ts";
import { isAncestor } from "./history.ts";
import { holdsLock, outwaitLocks, takeLock } from "./index_lock.ts";
import { entryAt, filesInTheWay, ReplacedFiles } from "./replaced_files.ts";
import { unfinishedIn } from "./repository.ts";
import {
  complaintOf,
  currentBranch,
  git,
  gitOutput,
  type GitPlace,
  listedPaths,
  resolveCommit,
  succeeded,
} from "./run.ts";

export interface Move {
  from: string;
  to: string;
  /** The tree of `to` without its changes to those files. The working files follow this one. */
  codeTree: string;
}

export interface Advance extends Move {
  /** What the index should then hold for those files, given the tree that it holds now. */
  indexFiles(stagedTree: string): Promise<readonly StoredFile[]>;
  /** Called once the branch has moved, while the lock is still held. */
  after(): Promise<void>;
}

export class CheckedOutBranch {
  readonly #index: string;
  readonly #replaced: ReplacedFiles;
  readonly #draft: { cwd: string; env: { GIT_INDEX_FILE: string } };

  constructor(
    protected readonly top: string,
    private readonly gitFolder: string,
    protected readonly name: string,
  ) {
    this.#index = join(gitFolder, "index");
    this.#replaced = new ReplacedFiles(top, `${this.#index}.stepwell-files`);
    this.#draft = { cwd: top, env: { GIT_INDEX_FILE: `${this.#index}.stepwell-new` } };
  }

  /**
   * Gives what is in the way, if anything; `moved` says that the branch is no longer at `from`.
   * The caller stores the move first, for `recover`.
   */
  async advance(advance: Advance): Promise<"moved" | { obstacle: string } | undefined> {
    const { from, to, codeTree } = advance;
    if (!await this.#lock(advance)) return { obstacle: "another git command holds index.lock" };
    try {
      copyIndex(this.#index, this.#draft.env.GIT_INDEX_FILE);
      this.#replaced.keep(await changesBetween(this.top, from, codeTree));
      // `status` also refreshes the draft, without which `read-tree` takes touched files for edited.
      const draft = { ...this.#draft, env: { ...this.#draft.env, GIT_OPTIONAL_LOCKS: "1" } };
      const [tip, obstacle] = await Promise.all([this.#tip(), this.obstacle(advance, draft)]);
      if (tip !== from) return "moved";
      if (obstacle) return { obstacle };
      const files = await advance.indexFiles(await gitOutput(this.#draft, "write-tree"));

      // Half a backup must not pass for a whole one.
      copyIndex(this.#index, `${this.#index}.stepwell-copy`);
      host.rename(`${this.#index}.stepwell-copy`, `${this.#index}.stepwell-old`);
      let result = await git(this.#draft, "read-tree", "-m", "-u", from, codeTree);
      if (result.code === 0) {
        await stageFiles(this.#draft, files);
        // The index goes first: whoever sees the new commit must not read the old index.
        host.rename(this.#draft.env.GIT_INDEX_FILE, this.#index);
        const ref = `refs/heads/${this.name}`;
        result = await git(this.top, "update-ref", "-m", "stepwell work", ref, to, from);
      }
      // Ctrl-C may end git just after it has done its part.
      if (result.code === 0 || await this.#has(to)) return void await advance.after();
      await this.#takeBack(advance);
      if (await this.#tip() !== from) return "moved";
      return { obstacle: complaintOf(result) || "git was killed while it wrote your files" };
    } catch (error) {
      if (!await this.#has(to)) await this.#takeBack(advance);
      throw error;
    } finally {
      this.#unlock();
    }
  }

  /** Settles a move that was cut off. If the branch had moved, it calls `after` and gives true. */
  async recover(move: Move, after: () => Promise<void>): Promise<boolean> {
    const isLocked = holdsLock(`${this.#index}.lock`, lockText(move));
    host.remove(join(this.gitFolder, `stepwell-lock-${move.to}`));
    // Moving the branch that is checked out locks HEAD too.
    await outwaitLocks([
      `${this.#draft.env.GIT_INDEX_FILE}.lock`,
      join(this.gitFolder, "HEAD.lock"),
    ]);
    try {
      if (await this.#has(move.to)) return await after().then(() => true);
      // If the person has cleared the lock, the index and the files are theirs again.
      if (isLocked) await this.#takeBack(move);
      return false;
    } finally {
      if (isLocked) this.#unlock();
    }
  }

  /** What is in the way of the move, if anything. By default it takes no lock to find out. */
  async obstacle(
    { from, codeTree }: Omit<Move, "to">,
    place: GitPlace = { cwd: this.top, env: { GIT_OPTIONAL_LOCKS: "0" } },
  ): Promise<string | undefined> {
    const [branch, status, changes] = await Promise.all([
      currentBranch(this.top),
      git(place, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no"),
      changesBetween(this.top, from, codeTree),
    ]);
    const unfinished = unfinishedIn(this.gitFolder);
    if (unfinished) return `a ${unfinished} is under way in the main folder`;
    if (branch !== this.name) return `the main folder is not on ${this.name}`;
    const entries = listedPaths(succeeded(status));
    if (entries.some((entry) => /^(?:U.|.U|AA|DD)/.test(entry))) {
      return "the main folder has unsettled conflicts";
    }
    const edited = new Set(entries.map((entry) => entry.slice(3)));
    const paths = [
      ...new Set([
        ...changes.map(({ path }) => path).filter((path) => edited.has(path)),
        ...filesInTheWay(this.top, changes),
      ]),
    ];
    if (paths.length === 0) return undefined;
    const names = paths.slice(0, 3).join(", ");
    return `your uncommitted changes to ${names}${
      paths.length > 3 ? " and more" : ""
    } are in the way`;
  }

  /** Restores the index, and the files that hold nothing but the move's own content. */
  async #takeBack({ from, codeTree }: Move): Promise<void> {
    const backup = `${this.#index}.stepwell-old`;
    if (!host.stat(backup)) return;
    const changes = await changesBetween(this.top, from, codeTree);
    await this.#replaced.putBack(changes);
    const missing = changes.filter(({ path, before }) => before && !entryAt(this.top, path));
    if (missing.length > 0) {
      const stdin = missing.map(({ path }) => `${path}\0`).join("");
      // It passes over a file that a sparse checkout leaves out.
      await git(
        { cwd: this.top, stdin, env: { GIT_INDEX_FILE: backup } },
        "checkout-index",
        "-z",
        "--stdin",
      );
    }
    host.rename(backup, this.#index);
  }

  async #lock(move: Move): Promise<boolean> {
    const draft = join(this.gitFolder, `stepwell-lock-${move.to}`);
    if (!await takeLock(`${this.#index}.lock`, { draft, text: lockText(move) })) return false;
    host.remove(`${this.#index}.stepwell-old`);
    host.remove(`${this.#draft.env.GIT_INDEX_FILE}.lock`);
    return true;
  }

  #unlock(): void {
    this.#replaced.forget();
    for (
      const end of ["stepwell-old", "stepwell-copy", "stepwell-new", "stepwell-new.lock", "lock"]
    ) {
      host.remove(`${this.#index}.${end}`);
    }
  }

  #tip(): Promise<string | undefined> {
    return resolveCommit(this.top, `refs/heads/${this.name}`);
  }

  #has(commit: string): Promise<boolean> {
    return isAncestor(this.top, commit, `refs/heads/${this.name}`);
  }
}

function lockText({ to }: Move): string {
  return `stepwell is landing ${to}. If it was killed, \`stepwell work stop\` clears up.\n`;
}
