/** The plan's branch on the remote, as one command talks to it. */
import { join } from "pathe";
import { type Connection, fetchBranch, pushCommit } from "../../git/remote.ts";
import { host } from "../../host/mod.ts";
import type { SharedPlan } from "../sharing.ts";
import { problemError } from "./problems.ts";
import { refOf, type RemoteProblem } from "./state.ts";
import { type Choice, chooseRemote, forkError } from "./team_remote.ts";

/** For a remote that has answered, and for commands whose whole job is to talk to it. */
export const PATIENTLY = { timeoutMs: 60_000, mayAsk: true };

export type Patience = Pick<Connection, "timeoutMs" | "mayAsk">;

interface FetchRequest {
  branch?: string;
  /** The name of the ref that keeps what was fetched. */
  as?: string;
  options?: string[];
}

export class Remote {
  readonly #patience: Patience;
  #choice: Promise<Choice> | undefined;

  constructor(private readonly plan: SharedPlan, patience: Patience) {
    this.#patience = { ...patience };
  }

  async connection(): Promise<Connection> {
    const { name } = await (this.#choice ??= chooseRemote(this.plan));
    return { top: this.plan.repository.top, remote: name, ...this.#patience };
  }

  /**
   * Fails if the remote is a fork, whose copy of the plan may only be read. A URL that leads nowhere
   * is no fork, so it gives what keeps that one from answering.
   */
  async refuseFork(): Promise<RemoteProblem | undefined> {
    await this.connection();
    const choice = await this.#choice!;
    if (!choice.isFork) return undefined;
    const fetched = await this.fetch();
    if ("kind" in fetched) return fetched;
    throw forkError(this.plan, choice);
  }

  /** Fetches the plan's branch, or another. The caller holds the lock. */
  async fetch(
    { branch = this.plan.branch, as = "remote", options }: FetchRequest = {},
  ): Promise<{ tip: string | undefined } | RemoteProblem> {
    const into = writableRef(this.plan, as);
    const fetched = await fetchBranch(await this.connection(), { branch, into, options });
    if ("failure" in fetched) {
      const kind = fetched.failure === "refused" ? "refused" : "unreachable";
      return { kind, message: fetched.message };
    }
    this.#patience.timeoutMs = PATIENTLY.timeoutMs;
    return fetched;
  }

  /** Fetches likewise, but fails if the remote does not answer. No tip means no such branch. */
  async fetchTip(request?: FetchRequest): Promise<string | undefined> {
    const fetched = await this.fetch(request);
    if ("kind" in fetched) throw problemError(this.plan, fetched);
    return fetched.tip;
  }

  async push(commit: string, from: string | undefined): ReturnType<typeof pushCommit> {
    const { branch } = this.plan;
    const problem = await this.refuseFork();
    if (problem) return { failure: "unreachable", message: problem.message ?? "" };
    const pushed = await pushCommit(await this.connection(), { branch, commit, from });
    if (pushed === "pushed" || pushed.failure === "overtaken") {
      this.#patience.timeoutMs = PATIENTLY.timeoutMs;
    } else if (pushed.failure === "silent") this.#patience.timeoutMs /= 2;
    return pushed;
  }
}

/** Only the holder of the copy's lock writes refs, so a lock file of git's was left by a kill. */
export function writableRef(plan: SharedPlan, name: string): string {
  const ref = refOf(plan, name);
  host.remove(join(plan.repository.commonFolder, `${ref}.lock`));
  return ref;
}
