/** The tasks that one process drives at once, and what they share. */
import { holdingHooks } from "../git/hooks.ts";
import { areHooksHeld } from "../git/run.ts";
import { explainError } from "../host/explain_error.ts";
import { host } from "../host/mod.ts";
import type { Plan } from "../plan/plan.ts";
import type { Confinement } from "../process/sandbox/sandbox.ts";
import type { Caller } from "../project/caller.ts";
import { glanceAtPlan, loadPlan } from "../store/plan/load.ts";
import { drive } from "./drive.ts";
import { Lease } from "./machines/lease.ts";
import { absence } from "./plan/held_item.ts";
import { withdrawal } from "./plan/writes.ts";
import { confinementOf } from "./settings/confinement.ts";
import { readEnd, type Settings } from "./settings/settings.ts";
import { NO_USAGE, totalUsage, type Usage } from "../agents/usage.ts";
import { LiveQueue } from "../landing/live_queue.ts";
import type { Trunk } from "../landing/trunk.ts";
import { Prover } from "../proof/prover.ts";
import { isActive, isAsleep, type Job } from "./state/job.ts";
import { Outages } from "./state/outages.ts";
import type { WorkFolder } from "./state/work_folder.ts";
import { Checker } from "./task/checker.ts";
import { type Run, Task } from "./task/task.ts";
import { TrunkHealth } from "./task/trunk_health.ts";

const TICK_MS = 500;
const HEARTBEAT_MS = 2000;
const LAPSED = "its lease has lapsed, and another machine has taken over";

export interface RunnerOptions {
  caller: Caller;
  settings: Settings;
  folder: WorkFolder;
  /** Hears of each event, and without one of each moment that the running jobs could be shown. */
  onProgress?(running: readonly Job[], event?: { id: string; text: string }): void;
}

export class Runner implements Run, AsyncDisposable {
  readonly id: string = crypto.randomUUID().slice(0, 6);
  readonly caller: Caller;
  readonly settings: Settings;
  readonly folder: WorkFolder;
  readonly outages: Outages;
  readonly endsAt: number;
  readonly checker: Checker;
  readonly health: TrunkHealth;
  /** Every job that it has driven, as it last stood. */
  readonly jobs: Map<string, Job> = new Map();
  /** What went wrong that was no agent's failure. */
  readonly faults: string[] = [];
  /** What a person should know of the run as a whole. */
  readonly notes: string[] = [];
  /** The items that it must not take again. */
  readonly dropped: Set<string> = new Set();
  spent: Usage = NO_USAGE;
  haltedBy: string | undefined;
  /** Whether a person ended it. */
  isInterrupted = false;
  /** Whether it goes on while no agent is at work. */
  isWatching = false;

  readonly #tasks = new Map<Task, Promise<void>>();
  readonly #queues = new Map<string, LiveQueue>();
  readonly #onProgress: RunnerOptions["onProgress"];
  readonly #heartbeat: ReturnType<typeof setInterval>;
  #confinement: Confinement | undefined;
  #lease: Lease | undefined;
  #doubted = new Set<Task>();

  constructor({ caller, settings, folder, onProgress }: RunnerOptions) {
    this.caller = caller;
    this.settings = settings;
    this.folder = folder;
    this.outages = new Outages(settings);
    this.endsAt = readEnd(settings.until ?? "", new Date())?.getTime() ?? Infinity;
    const checker = this.checker = new Checker(
      new Prover(caller.codeRoot, { ...settings, confinement: () => this.#confinement }),
      settings.checkJobs,
      (text) => this.#note(text),
    );
    this.health = new TrunkHealth({
      caller,
      folder,
      checker,
      announce: (text) => this.tell(text),
      halt: (reason) => this.halt(reason, "fault"),
    });
    this.#onProgress = onProgress;
    const record = { id: this.id, startedAt: caller.now().toISOString() };
    folder.heartbeat(record);
    this.#heartbeat = setInterval(() => folder.touch(this.id), HEARTBEAT_MS);
    caller.signal?.addEventListener("abort", this.#interrupt);
  }

  get running(): Job[] {
    return Array.from(this.#tasks.keys(), ({ job }) => job);
  }

  /** An item that waits for the main folder, or for an agent that is still out, takes up no place. */
  get busy(): number {
    return this.running.filter((job) => !job.waitsFor && !isAsleep(job, Date.now())).length;
  }

  hasFreePlace(): boolean {
    const atWork = this.running.filter((job) => !job.waitsFor && !isAsleep(job, 0));
    return atWork.length < this.settings.jobs;
  }

  /** From now on, since any tree that it checks may hold the work of a confined agent. */
  confineChecks(): void {
    this.#confinement ??= confinementOf(this.settings, this.folder.repository);
  }

  /** Drives a job that this runner has acquired. With `windsUp`, only as far as to keep its work. */
  start(job: Job, { windsUp = false } = {}): void {
    if (job.isConfined) this.confineChecks();
    const task = new Task(this, job);
    if (windsUp || this.isInterrupted || this.#lease?.isLost) {
      task.stop("paused", "its runner was stopped");
    }
    const driven = holdingHooks(!!this.#confinement || areHooksHeld(), () => drive(task)).catch((
      error,
    ) => void (task.fault = explainError(error).message))
      .then(() => {
        this.#tasks.delete(task);
        if (task.fault) this.faults.push(`${job.id}: ${task.fault}`);
        const isRefused = task.job.refusals && task.job.stage === "paused";
        if (task.fault || isRefused || task.job.stage === "withdrawn") this.dropped.add(job.id);
        // It lost the race for the claim, and so has nothing to show.
        if (task.job.stage !== "withdrawn" || task.job.checks) return;
        this.jobs.delete(job.id);
        host.remove(this.folder.fileOf(job.id, "jobs"));
      });
    this.#tasks.set(task, driven);
  }

  /** Waits until a task ends or a moment has passed, and stops the tasks that must stop. */
  async tick(): Promise<void> {
    let timer;
    const moment = new Promise((resolve) => timer = setTimeout(resolve, TICK_MS));
    await Promise.race([moment, ...this.#tasks.values()]).finally(() => clearTimeout(timer!));
    if (this.caller.signal?.aborted || this.folder.isAskedToStop(this.id)) this.#interrupt();
    if (Date.now() >= this.endsAt) this.#endAll("its time was up", "its run's time was up");
    // A plan that cannot be read just now, as in the middle of a merge, withdraws nothing.
    const { store, planRoot } = this.caller;
    const plan = this.#tasks.size > 0 &&
      await store.refresh().then(() => glanceAtPlan(planRoot)).catch(() => undefined);
    if (plan) await this.#stopWithdrawn(plan);
    this.#onProgress?.(this.running);
  }

  async finish(): Promise<void> {
    while (this.#tasks.size > 0) await this.tick();
  }

  /** Keeps the work of dead runners on its branches, and gives their items back. */
  async windUpOrphans(): Promise<void> {
    for (const { id } of this.folder.orphans()) {
      const job = await this.folder.adopt(id, this.id);
      if (job) this.start(job, { windsUp: true });
    }
    await this.finish();
  }

  spend(usage: Usage, { inputTokens, outputTokens, dollars }: Usage): void {
    const counted = {
      inputTokens: -inputTokens,
      outputTokens: -outputTokens,
      dollars: dollars && -dollars,
    };
    this.spent = totalUsage([this.spent, usage, counted]);
  }

  queueOf(trunk: Trunk): LiveQueue {
    const key = `${trunk.place} ${trunk.name}`;
    if (!this.#queues.has(key)) this.#queues.set(key, new LiveQueue(trunk, this.caller.store));
    return this.#queues.get(key)!;
  }

  /** It has one lease, on the remote of the trunk that it meets first. */
  leaseFor(trunk: string): Lease {
    return this.#lease ??= new Lease({
      runner: this.id,
      folder: this.folder,
      trunk,
      seconds: this.settings.lease,
      jobs: () =>
        [...new Map([...this.jobs.values(), ...this.running].map((job) => [job.id, job])).values()]
          .filter((job) => job.pushes && isActive(job)),
      confinesChecks: () => !!this.#confinement,
      note: (text) => this.#note(text),
      onLoss: () => this.#giveWay(),
    });
  }

  hasOtherWork(): boolean {
    return this.running.some(({ waitsFor }) => !waitsFor) || (this.isWatching && !this.haltedBy);
  }

  halt(reason: string, kind: "limit" | "fault"): void {
    if (this.haltedBy) return;
    this.haltedBy = reason;
    if (kind === "fault") this.faults.push(reason);
  }

  tell(text: string): void {
    this.#onProgress?.(this.running, { id: "work", text });
  }

  onChange(job: Job, text?: string): void {
    this.jobs.set(job.id, job);
    if (text) this.#onProgress?.(this.running, { id: job.id, text });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const task of this.#tasks.keys()) task.stop("paused", "its runner failed");
    await Promise.all(this.#tasks.values());
    await this.health[Symbol.asyncDispose]();
    await this.#lease?.close();
    clearInterval(this.#heartbeat);
    this.caller.signal?.removeEventListener("abort", this.#interrupt);
    this.folder.signOff(this.id);
  }

  readonly #interrupt = (): void => {
    this.isInterrupted = true;
    this.#endAll("it was stopped", "its runner was stopped");
  };

  #note(text: string): void {
    this.notes.push(text);
    this.tell(text);
  }

  /** An item that the other machine has not freed yet is still this runner's to give back. */
  async #giveWay(): Promise<void> {
    this.halt(LAPSED, "fault");
    const { store, planRoot } = this.caller;
    const plan = await store.refresh({ maxAgeMs: 0 }).then(() => loadPlan(planRoot))
      .catch(() => undefined);
    for (const task of this.#tasks.keys()) {
      task.stop(plan && !withdrawal(task.job, plan) ? "paused" : "withdrawn", LAPSED);
    }
  }

  #endAll(reason: string, reasonOfJobs: string): void {
    this.halt(reason, "limit");
    for (const task of this.#tasks.keys()) task.stop("paused", reasonOfJobs);
  }

  /** It takes two readings, since an editor may be half way through saving the file. */
  async #stopWithdrawn(plan: Plan): Promise<void> {
    const doubted = new Set<Task>();
    for (const task of this.#tasks.keys()) {
      const { stage, landing } = task.job;
      const reason = stage !== "claim" && stage !== "close" && !landing &&
        withdrawal(task.job, plan);
      if (!reason || await absence(task)) continue;
      if (this.#doubted.has(task)) task.stop("withdrawn", reason);
      doubted.add(task);
    }
    this.#doubted = doubted;
  }
}
