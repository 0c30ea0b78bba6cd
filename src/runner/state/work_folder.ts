/** The jobs, their logs and the runners of one project, kept where all its worktrees see them. */
import { utimes } from "node:fs";
import { join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { findRepository, type Repository, sharedFolder } from "../../git/repository.ts";
import { jsonPieces } from "../../host/memory.ts";
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readStored } from "../../pipeline/layout.ts";
import { readEnding } from "../../plan/item/ending.ts";
import { isRunning, ownIdentity, type ProcessIdentity } from "../../process/identity.ts";
import { withLock } from "../../store/journal/lock.ts";
import { isActive, type Job } from "./job.ts";

/** A runner that cannot be asked, as after a reboot, counts as dead after this long a silence. */
const HEARTBEAT_LAPSE_MS = 20_000;

interface RunnerRecord extends ProcessIdentity {
  version: 1;
  id: string;
  startedAt: string;
}

/** A check that several items share, and that fails on the trunk itself. */
export interface RedTrunk {
  commit: string;
  step: string;
  /** The first tests that fail, if they can be told. */
  tests: string[];
  /** Its last words, or how it ended. */
  cause: string;
  at: string;
}

/** What a run had to say of itself as a whole. */
export interface RunEnd {
  /** Why it ended before it ran out of items. */
  stoppedBecause?: string;
  /** What a person should know. */
  notes: string[];
  /** What went wrong that was no agent's failure. */
  faults: string[];
}

export class WorkFolder {
  readonly repository: Repository;
  readonly path: string;

  constructor(repository: Repository, name: "work" | "planning" = "work") {
    this.repository = repository;
    this.path = join(sharedFolder(repository), name);
  }

  static find(codeRoot: string): WorkFolder | undefined {
    const repository = host.stat(codeRoot) && findRepository(codeRoot);
    return repository && new WorkFolder(repository);
  }

  static of(codeRoot: string): WorkFolder {
    const folder = WorkFolder.find(codeRoot);
    if (folder) return folder;
    throw new StepwellError("NOT_A_GIT_REPO", "the project is in no git repository", {
      hint: "Agents work in git worktrees. Run `git init`, and commit the project.",
    });
  }

  /** The oldest first. */
  jobs(): Job[] {
    return this.#records<Job>("jobs").map(upgraded).sort((a, b) =>
      a.startedAt.localeCompare(b.startedAt)
    );
  }

  hasJobs(): boolean {
    return host.readFolder(join(this.path, "jobs")).length > 0 || this.elsewhere().jobs.length > 0;
  }

  job(id: string): Job | undefined {
    const stored = readStored<Job>(this.fileOf(id, "jobs"));
    return stored && upgraded(stored);
  }

  /** The jobs that the remote had when it was last asked. */
  elsewhere(): { seenAt: number; jobs: Job[] } {
    const path = join(this.path, "elsewhere.json");
    return readStored<{ version: 1; seenAt: number; jobs: Job[] }>(path) ?? { seenAt: 0, jobs: [] };
  }

  recordElsewhere(jobs: readonly Job[]): void {
    this.write(join(this.path, "elsewhere.json"), { version: 1, seenAt: Date.now(), jobs });
  }

  /** Those of all machines. Another's stands in for this clone's if it is the later one. */
  jobsEverywhere(): Job[] {
    const own = new Map(this.jobs().map((job) => [job.id, job]));
    const all = new Map(own);
    for (const job of this.elsewhere().jobs) {
      if (this.isSuperseded(own.get(job.id), job)) all.set(job.id, job);
    }
    return [...all.values()].sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  }

  isSuperseded(own: Job | undefined, other: Job): boolean {
    if (!own) return true;
    // A run without `push` has taken no notice of the remote.
    if (!own.pushes && own.updatedAt > other.updatedAt) return false;
    const isSame = isActive(other) ? other.runner === own.runner : other.sharedAs === own.sharedAs;
    return !isSame && !this.isDriven(own);
  }

  requireJob(id: string): Job {
    const job = this.job(id);
    if (job) return job;
    throw new StepwellError("UNKNOWN_JOB", `no agent has worked on ${id} here`, {
      hint: "`stepwell work status` lists the items that agents have worked on.",
    });
  }

  save(job: Job): void {
    this.write(this.fileOf(job.id, "jobs"), job, { flush: true });
  }

  /** As the last run has left it. The trunk may have moved since. */
  redTrunk(): RedTrunk | undefined {
    return readStored<RedTrunk & { version: 1 }>(join(this.path, "red_trunk.json"));
  }

  recordRedTrunk(red: RedTrunk | undefined): void {
    const path = join(this.path, "red_trunk.json");
    if (red) this.write(path, { version: 1, ...red });
    else host.remove(path);
  }

  /** Of the run that ended last, unless another has started since. */
  runEnd(): RunEnd | undefined {
    return readStored<{ version: 1; end?: RunEnd }>(join(this.path, "run_end.json"))?.end;
  }

  recordRunEnd(end: RunEnd | undefined): void {
    this.write(join(this.path, "run_end.json"), { version: 1, end });
  }

  /** The flags that the latest run was started with. */
  runFlags(): string[] {
    return readStored<{ version: 1; flags: string[] }>(join(this.path, "run_flags.json"))?.flags ??
      [];
  }

  recordRunFlags(flags: readonly string[]): void {
    this.write(join(this.path, "run_flags.json"), { version: 1, flags });
  }

  /** `seeds` has the backlog that an agent was given, while it may be editing it. */
  fileOf(id: string, shelf: "jobs" | "logs" | "seeds" | "runners" | "stops"): string {
    const name = encodeURIComponent(id);
    return join(this.path, shelf, shelf === "logs" ? `${name}.log` : `${name}.json`);
  }

  write(path: string, record: object, options?: { flush: boolean }): void {
    host.makeFolder(join(path, ".."));
    replaceFile(path, jsonPieces(record), options);
  }

  /** Gives the stored job to a runner, unless a live one has it or `change` gives nothing. */
  acquire(id: string, change: (job: Job | undefined) => Job | undefined): Promise<Job | undefined> {
    return this.underLock(() => {
      const stored = this.job(id);
      const job = stored && this.isDriven(stored) ? undefined : change(stored);
      if (job) this.save(job);
      return job;
    });
  }

  /** Gives a dead runner's job to this one, unless another was quicker. */
  adopt(id: string, runner: string): Promise<Job | undefined> {
    return this.acquire(id, (job) => job && isActive(job) ? { ...job, runner } : undefined);
  }

  underLock<T>(action: () => T | Promise<T>): Promise<T> {
    return withLock(join(this.path, "lock"), action);
  }

  /** Differs once a job, a log, a run's end or the set of runners has changed. */
  signature(): string {
    const files = ["jobs", "logs"].flatMap((shelf) =>
      host.readFolder(join(this.path, shelf)).map(({ name }) =>
        host.stat(join(this.path, shelf, name))?.signature
      )
    );
    const records = ["red_trunk.json", "run_end.json", "elsewhere.json"]
      .map((name) => host.stat(join(this.path, name))?.signature);
    return [...files, ...records, ...this.runners().map(({ id }) => id)].join();
  }

  isDriven(job: Job): boolean {
    if (job.machine) return Date.now() < (job.heldUntil ?? 0);
    return isActive(job) && this.runners().some(({ id }) => id === job.runner);
  }

  /** The jobs that a runner left unfinished when it died. */
  orphans(): Job[] {
    return this.jobs().filter((job) => isActive(job) && !this.isDriven(job));
  }

  /** The live ones. */
  runners(): RunnerRecord[] {
    return this.#records<RunnerRecord>("runners").filter((runner) => this.#isAlive(runner));
  }

  /** Announces a runner. */
  heartbeat({ id, startedAt }: Pick<RunnerRecord, "id" | "startedAt">): void {
    const record: RunnerRecord = { version: 1, id, startedAt, ...ownIdentity() };
    this.write(this.fileOf(id, "runners"), record);
  }

  /** Renews a runner's sign of life. It needs no space, and the next one makes up for a failure. */
  touch(id: string): void {
    utimes(this.fileOf(id, "runners"), new Date(), new Date(), () => {});
  }

  /** Forgets this runner, and the dead ones. */
  signOff(id: string): void {
    for (const runner of this.#records<RunnerRecord>("runners")) {
      if (runner.id !== id && this.#isAlive(runner)) continue;
      host.remove(this.fileOf(runner.id, "runners"));
      host.remove(this.fileOf(runner.id, "stops"));
    }
  }

  /** A file does what a signal cannot on Windows, or for a runner inside a server. */
  askToStop(id: string): void {
    this.write(this.fileOf(id, "stops"), {});
  }

  isAskedToStop(id: string): boolean {
    return host.stat(this.fileOf(id, "stops")) !== undefined;
  }

  #isAlive(runner: RunnerRecord): boolean {
    const running = isRunning(runner);
    if (running === false || (running && runner.started !== "0")) return running;
    const silentMs = Date.now() - (host.stat(this.fileOf(runner.id, "runners"))?.modifiedMs ?? 0);
    // With no start time to compare, a record from before the last boot names another process.
    return silentMs < (running ? host.uptimeMs() : HEARTBEAT_LAPSE_MS);
  }

  #records<T extends { version: 1 }>(shelf: string): T[] {
    return host.readFolder(join(this.path, shelf))
      .filter(({ name }) => name.endsWith(".json"))
      .flatMap(({ name }) => readStored<T>(join(this.path, shelf, name)) ?? []);
  }
}

/** What release 1.1.0 stored under other names. */
interface OlderFields {
  proof?: { tree: string; steps: string[]; citation?: string };
  furnishings?: string[];
}

function upgraded({ proof, furnishings, ...job }: Job & OlderFields): Job {
  const citation = proof && readEnding(proof.citation ?? "").proof;
  const evidence = proof && { tree: proof.tree, steps: proof.steps, citation, failures: [] };
  return { evidence, localPaths: furnishings, ...job };
}
