/** The branch that work lands on: the one in the main folder, or with `push` the remote's. */
import pLimit from "p-limit";
import { StepwellError } from "../base/error.ts";
import { isAncestor } from "../git/history.ts";
import {
  advanceBranch,
  branchTip,
  followIfClean,
  isCheckedOut,
  remoteOf,
} from "../git/branches.ts";
import { type Advance, CheckedOutBranch, type Move } from "../git/checked_out_branch.ts";
import { type Connection, fetchBranch, pushCommit, type RefUpdate } from "../git/remote.ts";
import { gitFolderOf, type Repository } from "../git/repository.ts";
import { currentBranch } from "../git/run.ts";
import type { Line, Survey } from "./line.ts";

export interface Trunk extends Pick<CheckedOutBranch, "advance" | "recover"> {
  readonly repository: Repository;
  readonly name: string;
  /** `folder`: it is checked out in the main folder. `aside`: it is local, and awaits a merge. */
  readonly place: "folder" | "remote" | "aside";
  /** Set if runners on other machines may land on it too. */
  readonly line?: Line;
  tip(): Promise<string>;
  survey?(): Promise<Survey>;
  obstacle(move: Omit<Move, "to">): Promise<string | undefined>;
}

/** It allows for a hook that runs the tests before a push. */
export const HOOK_TIMEOUT_MS = 600_000;
/** Two fetches of one branch at once fail on its lock. */
const inTurn = pLimit(1);

export function trunkOf(
  repository: Repository,
  { trunk, pushes, onto }: { trunk: string; pushes: boolean; onto?: string },
  line?: Line,
): Trunk {
  if (onto) return new BranchAside(repository, onto);
  return pushes ? new PushedTrunk(repository, trunk, line) : new LocalTrunk(repository, trunk);
}

class LocalTrunk extends CheckedOutBranch implements Trunk {
  readonly place = "folder";

  constructor(readonly repository: Repository, override readonly name: string) {
    super(repository.top, gitFolderOf(repository.top)!, name);
  }

  tip(): Promise<string> {
    return requireTip(this.top, this.name);
  }
}

async function requireTip(top: string, name: string): Promise<string> {
  const tip = await branchTip(top, name);
  if (tip) return tip;
  throw new StepwellError("NO_TRUNK", `the branch ${name} has no commit`, {
    hint: "Agents start from the last commit, so commit the project first.",
  });
}

/** The branch of `--onto`. No file of the user's follows it. */
class BranchAside implements Trunk {
  readonly place = "aside";

  constructor(readonly repository: Repository, readonly name: string) {}

  tip(): Promise<string> {
    return requireTip(this.repository.top, this.name);
  }

  async obstacle(): Promise<string | undefined> {
    return await isCheckedOut(this.repository.top, this.name)
      ? `${this.name} is checked out`
      : undefined;
  }

  async advance(move: Advance): ReturnType<Trunk["advance"]> {
    const obstacle = await this.obstacle() ??
      await advanceBranch(this.repository.top, this.name, move);
    if (await this.recover(move, move.after)) return undefined;
    return await this.tip() === move.from ? { obstacle: obstacle! } : "moved";
  }

  async recover({ to }: Move, after: () => Promise<void>): Promise<boolean> {
    const hasLanded = await isAncestor(this.repository.top, to, await this.tip());
    if (hasLanded) await after();
    return hasLanded;
  }
}

/** The push, which succeeds only on top of the latest commit, is the lock between machines. */
class PushedTrunk implements Trunk {
  readonly place = "remote";
  private readonly top: string;

  constructor(readonly repository: Repository, readonly name: string, readonly line?: Line) {
    this.top = repository.top;
  }

  async tip(): Promise<string> {
    return (await this.survey()).tip;
  }

  async survey(): Promise<Survey> {
    const connection = await this.#connection();
    const into = `refs/remotes/${connection.remote}/${this.name}`;
    const fetched = await this.line?.survey(this.name) ??
      await inTurn(() => fetchBranch(connection, { branch: this.name, into }));
    if ("tip" in fetched && fetched.tip) return { others: [], ...fetched, tip: fetched.tip };
    const cause = "tip" in fetched ? "it has no such branch" : fetched.message;
    throw new StepwellError(
      "NO_TRUNK",
      `cannot fetch ${this.name} from ${connection.remote}: ${cause}`,
      {
        hint: "With --push, work starts from the remote's trunk and lands there.",
      },
    );
  }

  obstacle(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  async advance(move: Advance): ReturnType<Trunk["advance"]> {
    const connection = await this.#connection();
    const push = { branch: this.name, commit: move.to, from: move.from, runsHooks: true };
    const send = (along?: readonly RefUpdate[]) => pushCommit(connection, { ...push, along });
    const result = await (this.line?.fence(send) ?? inTurn(send));
    if (result === "pushed") return void await this.#conclude(move, move.after);
    // It may be only the reply that was lost.
    if (await this.recover(move, move.after)) return undefined;
    if (await this.tip() !== move.from) return "moved";
    return { obstacle: `the push to ${connection.remote} fails: ${result.message.split("\n")[0]}` };
  }

  async recover(move: Move, after: () => Promise<void>): Promise<boolean> {
    const hasLanded = await isAncestor(this.top, move.to, await this.tip());
    if (hasLanded) await this.#conclude(move, after);
    return hasLanded;
  }

  async #connection(): Promise<Connection> {
    return {
      top: this.top,
      remote: await remoteOf(this.top, this.name),
      timeoutMs: HOOK_TIMEOUT_MS,
    };
  }

  async #conclude({ to }: Move, after: () => Promise<void>): Promise<void> {
    await after();
    if (await currentBranch(this.top) === this.name) await followIfClean(this.top, to);
  }
}
