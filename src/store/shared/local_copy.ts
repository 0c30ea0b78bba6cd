/** A clone's copy of the shared plan, while its lock is held. */
import { join } from "pathe";
import { readTree } from "../../git/blobs.ts";
import { makeCommits, type NewCommit } from "../../git/commits.ts";
import type { Person } from "../../git/history.ts";
import { currentUser } from "../../git/user.ts";
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readText } from "../../host/text_file.ts";
import { changeBetween, changesBetween, type FileChange } from "../../markdown/edit.ts";
import { refuseConflicts } from "../../plan/edit/revision.ts";
import { PLAN_FILES } from "../../plan/format/paths.ts";
import type { Snapshot } from "../../plan/merge/plan_merge.ts";
import { historyEntries, historyPath, readRecord } from "../journal/history.ts";
import type { RecordFacts } from "../journal/journal.ts";
import type { LockOptions } from "../journal/lock.ts";
import { type Commit, transactHere } from "../journal/transaction.ts";
import { planWith, readPlan } from "../plan/load.ts";
import { BRANCH_FILE, type SharedPlan } from "../sharing.ts";
import { digestOf, isSharedFile, readCopy } from "./files.ts";
import { boardFile } from "./forge_view.ts";
import { type Patience, Remote, writableRef } from "./remote.ts";
import { type CopyState, type CopyVersion, readState, STATE_FILE } from "./state.ts";

/** The holder may be taking its turn among many clones. */
const WRITER_WAIT_SECONDS = 360;

/** Runs `action` under the copy's lock. `patience` limits the wait for it and for the remote. */
export function withLocalCopy<T>(
  plan: SharedPlan,
  { waitSeconds = WRITER_WAIT_SECONDS, ...patience }: Patience & Pick<LockOptions, "waitSeconds">,
  action: (copy: LocalCopy) => Promise<T>,
): Promise<T> {
  host.makeFolder(plan.folder);
  return transactHere(plan.folder, (commit) => action(new LocalCopy(plan, patience, commit)), {
    waitSeconds,
  });
}

export class LocalCopy {
  readonly plan: SharedPlan;
  readonly remote: Remote;
  state: CopyState;
  readonly top: string;
  #user: Promise<Person> | undefined;

  constructor(plan: SharedPlan, patience: Patience, private readonly commit: Commit) {
    this.plan = plan;
    this.remote = new Remote(plan, patience);
    this.state = readState(plan);
    this.top = plan.repository.top;
    this.#settleWriting();
  }

  save(news: Partial<CopyState>): void {
    this.state = { ...this.state, ...news };
    replaceFile(join(this.plan.folder, STATE_FILE), JSON.stringify(this.state), { flush: true });
  }

  /** Asks git for the user and the remote now, so that it answers while a write is being planned. */
  warmUp(): void {
    // Whoever needs an answer hears of its failure.
    Promise.allSettled([this.#user ??= currentUser(this.top), this.remote.connection()]);
  }

  filesAt(commit: string): Promise<Map<string, string>> {
    return readTree(this.top, commit, isSharedFile);
  }

  /**
   * Makes commits that lead to `after`, by default on the head, and moves nothing. Gives the last,
   * or else the parent.
   */
  async makeCommits(
    commits: readonly NewCommit[],
    { after, parent = this.state.head!.commit }: { after: Snapshot; parent?: string },
  ): Promise<string> {
    const last = commits.at(-1);
    if (!last) return parent;
    const files = [...last.files, boardFile(planWith(this.plan.folder, after))];
    return await this.#makeCommits(commits.with(-1, { ...last, files }), { parent, name: "head" });
  }

  /** `makeCommits` for one commit, which is left out if the files do not differ. */
  commitFiles(
    message: string,
    [before, after]: [Snapshot, Snapshot],
    parent?: string,
  ): Promise<string> {
    const files = changesBetween(before, after);
    return this.makeCommits(files.length > 0 ? [{ message, files }] : [], { after, parent });
  }

  /** Stores files as a commit without a parent, under a ref of this name. */
  keepAs(name: string, files: Snapshot, message = name): Promise<string> {
    const commit = { message, files: changesBetween(new Map(), files) };
    return this.#makeCommits([commit], { parent: undefined, name: name.replace(/\W/g, "-") });
  }

  /** Makes an unsent commit of any hand edits. Gives the files, which are then the head's. */
  async commitHandEdits(): Promise<Snapshot> {
    const files = readCopy(this.plan.folder);
    const { head } = this.state;
    const digest = await digestOf(files);
    if (!head || digest === head.digest) return files;
    refuseConflicts(readPlan(this.plan.folder, { lenient: true }));
    const before = await this.filesAt(head.commit);
    // A slip with `rm` or an editor's failed save must not empty everyone's plan.
    const lost = [...PLAN_FILES, BRANCH_FILE].filter((path) =>
      !files.get(path) && before.get(path)
    );
    if (lost.length > 0) {
      const restored = new Map([
        ...files,
        ...lost.map((path) => [path, before.get(path)!] as const),
      ]);
      this.#replace(changesBetween(files, restored), {});
      return await this.commitHandEdits();
    }
    const paths = changesBetween(before, files).map(({ path }) => path);
    const commit = await this.commitFiles(`edit ${paths.join(", ")} by hand`, [before, files]);
    this.save({ head: { commit, digest } });
    return files;
  }

  /** Changes the files and the head as one. It is no write of this clone's, so `undo` skips it. */
  async moveTo(
    commit: string,
    [before, after]: [Snapshot, Snapshot],
    news: Partial<CopyState>,
  ): Promise<void> {
    const head = { commit, digest: await digestOf(after) };
    this.#replace(changesBetween(before, after), { ...news, head });
  }

  /** Makes a write's changes, after which the files hold `version`. Gives its entry for `undo`. */
  write(
    changes: readonly FileChange[],
    facts: RecordFacts,
    version?: CopyVersion,
    news: Partial<CopyState> = {},
  ): number | undefined {
    if (!version) return this.commit(changes, facts);
    const entry = (historyEntries(this.plan.folder).at(-1) ?? 0) + 1;
    this.save({ writing: { ...version, entry, summary: facts.summary } });
    this.commit(changes, facts);
    this.save({ ...news, head: version, writing: undefined });
    return entry;
  }

  async #makeCommits(
    commits: readonly NewCommit[],
    { parent, name }: { parent: string | undefined; name: string },
  ): Promise<string> {
    const user = await (this.#user ??= currentUser(this.top));
    return await makeCommits(this.top, commits, {
      parent,
      user,
      ref: writableRef(this.plan, name),
    });
  }

  /** A kill during `write` leaves open whether the files have changed. The history tells. */
  #settleWriting(): void {
    if (!this.state.writing) return;
    const { entry, summary, ...version } = this.state.writing;
    const isWritten = readRecord(historyPath(this.plan.folder, entry))?.summary === summary;
    this.save({ writing: undefined, ...isWritten && { head: version } });
  }

  #replace(changes: readonly FileChange[], news: Partial<CopyState>): void {
    const state = { ...this.state, ...news };
    const before = readText(join(this.plan.folder, STATE_FILE));
    const after = JSON.stringify(state);
    const ofState = changeBetween({ path: STATE_FILE, description: "", before, after });
    this.commit([...changes, ofState], { summary: "follow the remote", transient: true });
    this.state = state;
  }
}
