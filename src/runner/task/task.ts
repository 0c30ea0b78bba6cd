/** A job while a runner drives it: what each stage has at hand. */
import { setTimeout } from "node:timers/promises";
import { join } from "pathe";
import { Worktree } from "../../git/worktree.ts";
import { ProcessTrees } from "../../process/process_trees.ts";
import { type ProcessRequest, type ProcessResult, runProcess } from "../../process/run_process.ts";
import {
  type Additions,
  type Confinement,
  type Sandbox,
  widened,
} from "../../process/sandbox/sandbox.ts";
import type { Caller } from "../../project/caller.ts";
import { confinementOf } from "../settings/confinement.ts";
import type { Settings } from "../settings/settings.ts";
import type { Usage } from "../../agents/usage.ts";
import type { LiveQueue } from "../../landing/live_queue.ts";
import { type Trunk, trunkOf } from "../../landing/trunk.ts";
import { Loan } from "../../workspace/loan.ts";
import { redirectedEnv } from "../../workspace/set_up.ts";
import type { Lease } from "../machines/lease.ts";
import type { Job } from "../state/job.ts";
import { appendToLog } from "../state/job_log.ts";
import type { Outages } from "../state/outages.ts";
import type { WorkFolder } from "../state/work_folder.ts";
import { isWorthTelling, type Refusal, refusalText } from "../state/refusals.ts";
import { inSandbox } from "./in_sandbox.ts";
import type { Checker } from "./checker.ts";
import type { TrunkHealth } from "./trunk_health.ts";

const POLL_SECONDS = 1;

/** What the tasks of one run share. */
export interface Run {
  readonly id: string;
  readonly caller: Caller;
  readonly settings: Settings;
  readonly folder: WorkFolder;
  readonly outages: Outages;
  /** When it must have ended, in milliseconds since 1970. Without `until` that is `Infinity`. */
  readonly endsAt: number;
  readonly checker: Checker;
  readonly health: TrunkHealth;
  /** What its agents have used so far. */
  readonly spent: Usage;
  /** Counts an agent's newest figures in place of its last. */
  spend(usage: Usage, insteadOf: Usage): void;
  queueOf(trunk: Trunk): LiveQueue;
  leaseFor(trunk: string): Lease;
  /** Whether a job that gave up its place to wait for an agent can have one again. */
  hasFreePlace(): boolean;
  /** Whether it will go on anyway, so that an item may as well wait. */
  hasOtherWork(): boolean;
  /** Lets no further agent start. A `fault` makes the command fail. */
  halt(reason: string, kind: "limit" | "fault"): void;
  readonly haltedBy: string | undefined;
  /** Hears of each change to a job, with a line for people if it is an event. */
  onChange(job: Job, event?: string): void;
}

export class Task {
  readonly trunk: Trunk;
  /** Set if it lands on the remote. */
  readonly lease: Lease | undefined;
  /** The folder that is lent to it as its worktree. */
  loan: Loan | undefined;
  /** Set if it ended by an error rather than by its work. */
  fault: string | undefined;
  /** All in it is cloned, since a title cut from the plan's text would keep all of that in memory. */
  #job: Job;
  readonly #abort = new AbortController();

  constructor(readonly run: Run, job: Job) {
    const { repository } = run.folder;
    // A runner that was killed leaves its wait behind.
    this.#job = { ...job, wait: undefined };
    this.lease = job.pushes ? run.leaseFor(job.trunk) : undefined;
    this.trunk = trunkOf(repository, job, this.lease);
  }

  get job(): Job {
    return this.#job;
  }

  get worktree(): Worktree {
    return new Worktree(this.run.folder.repository, this.#job.folder, this.#job.branch);
  }

  /** The project's folder within the worktree. */
  get root(): string {
    return join(this.#job.folder, this.run.folder.repository.prefix);
  }

  /** Its reason is the `Outcome` with which the job is to end. */
  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  /** The folder with the agent's copy of the plan. Without one it writes to the plan itself. */
  get planCopy(): string | undefined {
    return this.run.caller.store.copyFolderIn(this.root, this.#job);
  }

  get queue(): LiveQueue {
    return this.run.queueOf(this.trunk);
  }

  /** For each program that runs in the worktree. */
  get env(): Record<string, string> {
    const { id, attempt, actor, branch } = this.#job;
    return {
      STEPWELL_ITEM: id,
      STEPWELL_ATTEMPT: String(attempt),
      STEPWELL_ACTOR: actor,
      STEPWELL_BRANCH: branch,
      ...this.loan?.env,
    };
  }

  /** For each program that runs in the worktree, if the job is confined. */
  get confinement(): Confinement | undefined {
    if (!this.#job.isConfined) return undefined;
    const onRefusal = (entry: string) => this.noteRefusal({ setting: "network", entry });
    return { ...confinementOf(this.run.settings, this.run.folder.repository), onRefusal };
  }

  get logPath(): string {
    return this.run.folder.fileOf(this.#job.id, "logs");
  }

  stop(ending: "paused" | "withdrawn", reason: string): void {
    this.#abort.abort({ type: "ended", ending, reason });
  }

  /** Stores the change before anything acts on it. */
  update(change: Partial<Job>, event?: string): void {
    const updatedAt = this.run.caller.now().toISOString();
    this.#job = { ...this.#job, ...structuredClone(change), updatedAt };
    this.run.folder.save(this.#job);
    if (event) this.log(`[${this.#job.updatedAt}] ${event}\n`);
    this.run.onChange(this.#job, event);
  }

  log(text: string): void {
    if (text) appendToLog(this.logPath, text);
  }

  /** The job may have got its folder from a runner that was killed. */
  async resumeLoan(): Promise<Loan | undefined> {
    return this.loan ??= await Loan.resume(this.run.caller.codeRoot, this.#job.id);
  }

  /** Runs a command in the worktree, and then ends all that it has left running. */
  async execute(
    request: Pick<ProcessRequest, "command"> & Partial<ProcessRequest>,
    env?: Record<string, string>,
    needs: Additions = {},
  ): Promise<ProcessResult> {
    const { confinement } = this;
    if (!confinement) return await this.executeIn(undefined, request, env);
    (await this.resumeLoan())?.markConfined(confinement);
    const run = (sandbox: Sandbox) => this.executeIn(sandbox, request, env);
    return await inSandbox(this.worktree, widened(confinement, needs), run);
  }

  noteRefusal(refusal: Refusal): void {
    const { refusals = [] } = this.#job;
    if (!isWorthTelling(refusal, refusals)) return;
    this.update({ refusals: [...refusals, refusal], isExcused: true }, refusalText([refusal]));
  }

  /** Without a sandbox, the command must be one that runs nothing of the agent's. */
  async executeIn(
    sandbox: Sandbox | undefined,
    request: Pick<ProcessRequest, "command"> & Partial<ProcessRequest>,
    env?: Record<string, string>,
  ): Promise<ProcessResult> {
    await this.resumeLoan();
    const trees = new ProcessTrees({
      cwd: this.root,
      scratch: this.run.folder.path,
      sandbox,
      // Some programs go by PWD rather than ask the system.
      env: {
        ...redirectedEnv(this.worktree.top, this.run.caller.codeRoot),
        PWD: this.root,
        ...this.env,
        ...env,
      },
    });
    const decoder = new TextDecoder();
    try {
      return await runProcess(trees, {
        stdin: "",
        timeoutMs: this.run.settings.timeout * 1000,
        signal: this.signal,
        onOutput: (chunk) => this.log(decoder.decode(chunk, { stream: true })),
        ...request,
      });
    } finally {
      await trees.close();
    }
  }

  /**
   * Waits until `obstacle` names nothing, for as long as the run has other work and then for the
   * setting `patience`. Gives what is still in the way.
   */
  async waitOut(obstacle: () => Promise<string | undefined>): Promise<string | undefined> {
    const { patience } = this.run.settings;
    // It may be called while the job waits for something else.
    const { waitsFor } = this.#job;
    let cause = await obstacle();
    for (
      let idleSince = Date.now(), told;
      cause && !this.signal.aborted;
      cause = await obstacle()
    ) {
      if (cause !== told) this.update({ waitsFor: told = cause }, `waits: ${cause}`);
      if (this.run.hasOtherWork()) idleSince = Date.now();
      if (Date.now() - idleSince >= patience * 1000) break;
      await this.pause(Math.min(POLL_SECONDS, patience));
    }
    if (this.#job.waitsFor !== waitsFor) this.update({ waitsFor });
    return cause;
  }

  /** Ends early if the task is stopped. */
  pause(seconds: number): Promise<void> {
    return setTimeout(seconds * 1000, undefined, { signal: this.signal }).catch(() => {});
  }
}

/** Why a command of the project failed, as the end of a sentence about it. */
export function failureOf(result: ProcessResult): string | undefined {
  const { exitCode, signal, stopped, startError, log } = result;
  if (exitCode === 0 && !stopped) return undefined;
  const how = startError ?? stopped ?? signal ?? `exit code ${exitCode}`;
  const last = log.trim().split("\n").at(-1)!.slice(0, 200);
  return `failed (${how}${last && `: ${last}`})`;
}
