/** A clone's copy of the shared plan, while its lock is held. */
import { join } from "pathe";
import { currentUser, makeCommits, type NewCommit } from "../../git/commits.ts";
import type { Person } from "../../git/history.ts";
import { readTree } from "../../git/blobs.ts";
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readText } from "../../host/text_file.ts";
import { changeBetween, type FileChange } from "../../markdown/edit.ts";
import { refuseConflicts } from "../../plan/edit/revision.ts";
import { PLAN_FILES } from "../../plan/format/paths.ts";
import type { Snapshot } from "../../plan/merge/plan_merge.ts";
import { historyEntries, historyPath, readRecord } from "../journal/history.ts";
import type { RecordFacts } from "../journal/journal.ts";
import type { LockOptions } from "../journal/lock.ts";
import { type Commit, transactHere } from "../journal/transaction.ts";
import { readPlan } from "../plan/load.ts";
import type { SharedPlan } from "../sharing.ts";
import { BRANCH_FILE, changesBetween, digestOf, isSharedFile, readCopy } from "./files.ts";
import { freeRef, type Patience, Remote } from "./remote.ts";
import { type CopyState, readState, STATE_FILE, type Version } from "./state.ts";

/** The holder may be taking its turn among many clones. */
const WRITER_WAIT_SECONDS = 360;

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
  readonly #commit: Commit;
  #user: Promise<Person> | undefined;

  constructor(plan: SharedPlan, patience: Patience, commit: Commit) {
    this.plan = plan;
    this.remote = new Remote(plan, patience);
    this.state = readState(plan);
    this.top = plan.repository.top;
    this.#commit = commit;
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

  /** Makes commits, by default on the head, and moves nothing. */
  async makeCommits(
    commits: readonly NewCommit[],
    parent: string | undefined = this.state.head?.commit,
  ): Promise<string> {
    const user = await (this.#user ??= currentUser(this.top));
    return await makeCommits(this.top, commits, { parent, user, ref: freeRef(this.plan, "head") });
  }

  /** Stores files as a commit without a parent, under a ref of this name. */
  async keep(name: string, files: Snapshot, message = name): Promise<string> {
    const user = await (this.#user ??= currentUser(this.top));
    const ref = freeRef(this.plan, name.replace(/\W/g, "-"));
    return await makeCommits(this.top, [{ message, files: changesBetween(new Map(), files) }], {
      parent: undefined,
      user,
      ref,
    });
  }

  /** Makes an unsent commit of any hand edits. Gives the files, which are then the head's. */
  async gather(): Promise<Snapshot> {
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
      return await this.gather();
    }
    const changes = changesBetween(before, files);
    const message = `edit ${changes.map(({ path }) => path).join(", ")} by hand`;
    const commit = changes.length > 0
      ? await this.makeCommits([{ message, files: changes }])
      : head.commit;
    this.save({ head: { commit, digest } });
    return files;
  }

  /** Changes the files and the head as one. It is no write of this clone's, so `undo` skips it. */
  async moveTo(
    commit: string,
    [before, after]: [Snapshot, Snapshot],
    news: Partial<CopyState> = {},
  ): Promise<void> {
    const head = { commit, digest: await digestOf(after) };
    this.#replace(changesBetween(before, after), { ...news, head });
  }

  /** Makes a write's changes, after which the files hold `version`. Gives its entry for `undo`. */
  write(
    changes: readonly FileChange[],
    facts: RecordFacts,
    version?: Version,
    news: Partial<CopyState> = {},
  ): number | undefined {
    if (!version) return this.#commit(changes, facts);
    const entry = (historyEntries(this.plan.folder).at(-1) ?? 0) + 1;
    this.save({ writing: { ...version, entry, summary: facts.summary } });
    this.#commit(changes, facts);
    this.save({ ...news, head: version, writing: undefined });
    return entry;
  }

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
    this.#commit([...changes, ofState], { summary: "follow the remote", transient: true });
    this.state = state;
  }
}
