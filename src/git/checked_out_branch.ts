/**
 * Moves a branch forward under a person who is working on it. `git merge --ff-only` will not do,
 * since it refuses files that have uncommitted edits, even where the caller knows how to keep them.
 *
 * Like git, it holds `index.lock` meanwhile, so that no commit can catch half of the change.
 */
import { copyFileSync, lstatSync, utimesSync } from "node:fs";
import { join } from "pathe";
import { host, unlessMissing } from "../host/mod.ts";
import { changesBetween, literalPaths, type PathChange, stageTexts } from "./commits.ts";
import { isAncestor } from "./history.ts";
import { holdsLock, outwaitLocks, takeLock } from "./index_lock.ts";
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
import { idsFromGit } from "./working_tree.ts";

export interface Move {
  from: string;
  to: string;
  /** The tree of `to` without its changes to those files. The working files follow this one. */
  codeTree: string;
}

export interface Advance extends Move {
  /** What the index should then hold for those files, given the tree that it holds now. */
  indexTexts(stagedTree: string): Promise<ReadonlyMap<string, string>>;
  /** Called once the branch has moved, while the lock is still held. */
  after(): Promise<void>;
}

export class CheckedOutBranch {
  readonly #index: string;
  readonly #draft: { cwd: string; env: { GIT_INDEX_FILE: string } };

  constructor(
    protected readonly top: string,
    private readonly gitFolder: string,
    protected readonly name: string,
  ) {
    this.#index = join(gitFolder, "index");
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
      copyWithTimes(this.#index, this.#draft.env.GIT_INDEX_FILE);
      // `status` also refreshes the draft, without which `read-tree` takes touched files for edited.
      const draft = { ...this.#draft, env: { ...this.#draft.env, GIT_OPTIONAL_LOCKS: "1" } };
      const [tip, obstacle] = await Promise.all([this.#tip(), this.obstacle(advance, draft)]);
      if (tip !== from) return "moved";
      if (obstacle) return { obstacle };
      const texts = await advance.indexTexts(await gitOutput(this.#draft, "write-tree"));

      copyWithTimes(this.#index, `${this.#index}.stepwell-old`);
      let result = await git(this.#draft, "read-tree", "-m", "-u", from, codeTree);
      if (result.code === 0) {
        await stageTexts(this.#draft, texts);
        // The index goes first: whoever sees the new commit must not read the old index.
        host.rename(this.#draft.env.GIT_INDEX_FILE, this.#index);
        const ref = `refs/heads/${this.name}`;
        result = await git(this.top, "update-ref", "-m", "stepwell work", ref, to, from);
      }
      // Ctrl-C may end git just after it has done its part.
      if (result.code === 0 || await this.#has(to)) return void await advance.after();
      await this.#takeBack(advance);
      return await this.#tip() === from ? { obstacle: complaintOf(result) } : "moved";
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
    const removed = changes.filter(({ after }) => !after).map(({ path }) => path);
    // git itself would overwrite an ignored file.
    const isOccupied = ({ path, before }: PathChange) =>
      !before && this.#exists(path) && !removed.some((other) => other.startsWith(`${path}/`));
    const paths = changes.filter((change) => edited.has(change.path) || isOccupied(change));
    if (paths.length === 0) return undefined;
    const names = paths.slice(0, 3).map(({ path }) => path).join(", ");
    return `your uncommitted changes to ${names}${
      paths.length > 3 ? " and more" : ""
    } are in the way`;
  }

  /** Restores the index, and the files that hold nothing but the move's own content. */
  async #takeBack({ from, codeTree }: Move): Promise<void> {
    const backup = `${this.#index}.stepwell-old`;
    if (!host.stat(backup)) return;
    copyWithTimes(backup, this.#draft.env.GIT_INDEX_FILE);
    host.remove(`${this.#draft.env.GIT_INDEX_FILE}.lock`);
    const changes = await changesBetween(this.top, from, codeTree);
    const files = changes.filter(({ path }) => host.stat(join(this.top, path))?.kind === "file");
    const ids = await idsFromGit(this.top, files.map(({ path }) => path));
    const written = files.filter(({ after }, index) => after?.blob === ids[index]);
    for (const { path } of written) host.remove(join(this.top, path));
    const missing = changes.filter(({ path, before }) => before && !this.#exists(path));
    if (missing.length > 0) {
      const { stdin, args } = literalPaths(missing.map(({ path }) => path));
      await gitOutput({ ...this.#draft, stdin }, "restore", ...args);
    }
    host.rename(this.#draft.env.GIT_INDEX_FILE, this.#index);
  }

  async #lock(move: Move): Promise<boolean> {
    const draft = join(this.gitFolder, `stepwell-lock-${move.to}`);
    if (!await takeLock(`${this.#index}.lock`, { draft, text: lockText(move) })) return false;
    host.remove(`${this.#index}.stepwell-old`);
    host.remove(`${this.#draft.env.GIT_INDEX_FILE}.lock`);
    return true;
  }

  #unlock(): void {
    for (const end of ["stepwell-old", "stepwell-new", "lock"]) {
      host.remove(`${this.#index}.${end}`);
    }
  }

  #tip(): Promise<string | undefined> {
    return resolveCommit(this.top, `refs/heads/${this.name}`);
  }

  #has(commit: string): Promise<boolean> {
    return isAncestor(this.top, commit, `refs/heads/${this.name}`);
  }

  #exists(path: string): boolean {
    return unlessMissing(() => !!lstatSync(join(this.top, path)), false);
  }
}

function lockText({ to }: Move): string {
  return `stepwell is landing ${to}. If it was killed, \`stepwell work stop\` clears up.\n`;
}

/** git tells by the index's own time which entries it must not trust. */
function copyWithTimes(from: string, to: string): void {
  copyFileSync(from, to);
  const time = new Date(Math.floor(host.stat(from)!.modifiedMs));
  utimesSync(to, time, time);
}
