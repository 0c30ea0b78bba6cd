/**
 * The one interface to wherever a plan is kept: among the code's files, or on a branch of the
 * remote. `foldersOf` chooses between the two, and no other code needs to know which it has.
 */
import type { LogRange } from "../../git/log.ts";
import type { Head } from "../../git/remote.ts";
import type { Repository } from "../../git/repository.ts";
import type { GitCommit, GitFailure } from "../../git/run.ts";
import type { FileChange } from "../../markdown/edit.ts";
import type { ItemEvent } from "../../plan/activity/timeline.ts";
import type { Plan } from "../../plan/plan.ts";
import type { RecordFacts } from "../journal/journal.ts";
import type { LockOptions } from "../journal/lock.ts";

export interface PlanStore {
  /**
   * Whether the plan's files lie among the code's. Then each branch and worktree has its own
   * version of them, and git merges them along with the code.
   */
  readonly travelsWithCode: boolean;
  /** Whether this path, from the project's folder, is a file of the plan in the code's tree. */
  isAmongCode(path: string): boolean;
  /** The plan's files that a checkout of the project has in this folder. */
  filesAmongCode(folder: string): string[];
  /** The folder in which a file of the plan or of `.stepwell` lies. None for what ties it to a remote. */
  homeOf(path: string): "planRoot" | "codeRoot" | undefined;
  /** Where an agent's worktree `root` gets a copy of the plan. Nowhere, if it can use the plan itself. */
  copyFolderIn(root: string, agent: { isConfined?: boolean }): string | undefined;
  /** Whether code finishes its item once it has been pushed there, or else while it is only here. */
  countsAsLanded(push?: { remote: string; branch: string }): Promise<boolean>;
  /** Set if an item is finished only once its code is on this branch of the remote. */
  readonly trunk: RemoteTrunk | undefined;

  /**
   * Takes in what others have written, if the files are older than `maxAgeMs` or the project's own
   * limit. Gives whether it looked, in which case the plan may also have moved to another store.
   */
  refresh(limit?: { maxAgeMs?: number }): Promise<boolean>;
  /** `refresh` as a command needs it before it starts. */
  prepare(command: { writes: boolean }): Promise<boolean>;
  /**
   * Runs `action` under the lock. It runs again if another clone's write came first, so it has no
   * effect but through `commit`.
   */
  transact<T>(action: (commit: PlanCommit) => T | Promise<T>, options?: WriteOptions): Promise<T>;
  /** Commits the plan's files, and `others`, to git. Gives nothing if each write is a commit. */
  commitToGit(message: string, others: string[]): Promise<GitCommit | GitFailure | undefined>;
  /** What has happened to the items. `user` made the changes that name nobody. */
  history(plan: Plan, query: { span: Span; user: Promise<string> }): Promise<Activity>;
  /** The plan as it was when the checked-out branch started from this commit of the code. */
  planAt(commit: string): Promise<EarlierPlan>;
  /** What the caller should know beside a command's result. With `markTold`, news is given once. */
  notices(options: { markTold: boolean }): Promise<string[]>;
}

/** The remote's branch that code lands on. A fetch takes the plan's lock, so do not hold that. */
export interface RemoteTrunk {
  readonly repository: Repository;
  /** Its name, if the project's settings give one. */
  readonly configuredName: string | undefined;
  /** Where the clone last saw it: by the user's own fetches, then by stepwell's. */
  knownTips(): Promise<string[]>;
  /** Fetches its whole history. It follows a rename, and fails without an answer or a trunk. */
  fetch(): Promise<{ tip: string; name: string }>;
  /** Gives its tip if the remote answers soon. */
  tryFetch(): Promise<string | undefined>;
  /**
   * Fetches these branches and pull requests, and the latest pull requests. The clone's own
   * branches of those names are among the heads, and are all of them unless it `isComplete`.
   */
  fetchHeads(wanted: WantedHeads): Promise<{ heads: Head[]; isComplete: boolean }>;
  /** The code's commit from which on items have been finished by landing, if the clone has it. */
  firstCommit(): Promise<string | undefined>;
  /** Whether this commit of the code has the config that shares this plan. */
  isSharedAt(commit: string): Promise<boolean>;
  /** The subjects of the plan's own commits that contain this text, oldest first. */
  planSubjects(containing: string): Promise<string[]>;
}

export interface WantedHeads {
  branches: readonly string[];
  requests: readonly number[];
}

export interface WriteOptions extends LockOptions {
  /** Keeps the write in this clone, without asking the remote. */
  offline?: boolean;
}

export interface WriteFacts extends RecordFacts {
  /** Whether the write means nothing until the team has it, as a claim does. */
  needsRemote?: boolean;
}

/** Writes all of `changes` or none. `isUnsent` says that only this clone has them so far. */
export type PlanCommit = (
  changes: readonly FileChange[],
  facts: WriteFacts,
) => Promise<{ entry: number | undefined; isUnsent?: boolean }>;

export type Span = Omit<LogRange, "revisions">;

export interface Activity {
  /** Oldest first. */
  events: ItemEvent[];
  /** Set if `count` has cut the history short: the events are complete only after this time. */
  cutAt?: string;
}

export interface EarlierPlan {
  /** The text of each of its files. */
  files: Map<string, string>;
  /** Where the project lay below the repository's top, if the branch has moved it since. */
  formerFolder?: string;
}
