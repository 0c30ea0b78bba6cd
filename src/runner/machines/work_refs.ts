/**
 * The refs of the remote through which machines share their work: `runners/ID` for each lease, and
 * `jobs/ID` for work that has ended without landing. They are no branches, so they start no build.
 */
import { hostname } from "node:os";
import pLimit from "p-limit";
import { join } from "pathe";
import { remoteOf } from "../../git/branches.ts";
import { commitTree } from "../../git/commits.ts";
import { hooksFolder } from "../../git/hooks.ts";
import { clearStaleLocks, commitMessageAlone, commitsBelow } from "../../git/ref_sets.ts";
import {
  type Connection,
  mirrorRefs,
  pushRefs,
  type PushResult,
  type RefUpdate,
  type RemoteFailure,
} from "../../git/remote.ts";
import { resolveCommit } from "../../git/run.ts";
import { host } from "../../host/mod.ts";
import { HOOK_TIMEOUT_MS } from "../../landing/trunk.ts";
import { isActive, type Job, keepsakeSubject } from "../state/job.ts";
import type { WorkFolder } from "../state/work_folder.ts";
import { jobOf, type LeaseRecord, readKeptJob, readLease, recordOf } from "./records.ts";

const TIMEOUT_MS = 60_000;

export interface SeenLease extends LeaseRecord {
  runner: string;
  commit: string;
}

export interface Snapshot {
  /** The trunk's. */
  tip?: string;
  leases: SeenLease[];
}

export class WorkRefs {
  readonly machine: string = hostname();
  readonly #top: string;
  readonly #there: string;
  readonly #here: string;
  /** Two fetches at once fail on each other's locks. */
  readonly #inTurn = pLimit(1);
  #remote: Promise<string> | undefined;
  #hasHook: Promise<boolean> | undefined;

  /** They lie on the remote that `trunk` follows. */
  constructor(private readonly folder: WorkFolder, private readonly trunk: string) {
    const { top, prefix } = folder.repository;
    const project = prefix && `-${prefix.replace(/\W+/g, "-")}`;
    this.#top = top;
    this.#there = `refs/stepwell/work${project}`;
    this.#here = `refs/stepwell/remote-work${project}`;
  }

  /** Fetches them, along with `branch`, and leaves the jobs that it finds in the work folder. */
  fetch(
    { branch, timeoutMs = TIMEOUT_MS }: { branch?: string; timeoutMs?: number } = {},
  ): Promise<Snapshot | RemoteFailure> {
    return this.#inTurn(async () => {
      const connection = await this.#connection(timeoutMs);
      const tracking = `refs/remotes/${connection.remote}/${branch}`;
      const refs = {
        ...branch && { [`refs/heads/${branch}`]: tracking },
        [`${this.#there}/*`]: `${this.#here}/*`,
      };
      let failure = await mirrorRefs(connection, refs);
      // Another process of this clone may have fetched or pushed in the same moment.
      if (failure?.failure === "unreachable") {
        clearStaleLocks(this.folder.repository, this.#here);
        failure = await mirrorRefs(connection, refs);
      }
      if (failure) return failure;
      const [tip, leases] = await Promise.all([
        branch && resolveCommit(this.#top, tracking),
        this.#read(),
      ]);
      return { tip, leases };
    });
  }

  /** The update that replaces a lease, if that is still `from`. Without a record it is deleted. */
  async leaseUpdate(runner: string, from: string, record?: LeaseRecord): Promise<RefUpdate> {
    const work = record?.places.flatMap(({ work }) => work?.head ?? []);
    const commit = record &&
      await commitMessageAlone(this.#top, `Lease\n\n${JSON.stringify(record)}`, work);
    return { ref: `${this.#there}/runners/${runner}`, from, commit };
  }

  /** The work goes as one commit, since the agent's earlier ones may hold what it has taken out. */
  async jobUpdate(job: Job): Promise<RefUpdate> {
    const { id, base, head } = job;
    const record = { version: 1, machine: this.machine, job: recordOf(job) };
    const message = `${keepsakeSubject(job)}\n\n${JSON.stringify(record)}`;
    const commit = base
      ? await commitTree(this.#top, `${head}^{tree}`, { parents: [base], message })
      : await commitMessageAlone(this.#top, message);
    return { ref: `${this.#there}/jobs/${id}`, commit };
  }

  forgetJob({ id, sharedAs }: Job): Promise<PushResult> {
    return this.push([{ ref: `${this.#there}/jobs/${id}`, from: sharedAs }]);
  }

  async push(updates: readonly RefUpdate[], { runsHooks = false } = {}): Promise<PushResult> {
    const connection = await this.#connection(runsHooks ? HOOK_TIMEOUT_MS : TIMEOUT_MS);
    return await pushRefs(connection, updates, { runsHooks, isAtomic: true });
  }

  /** Such a hook must see all code that leaves the machine, as that of Git LFS does. */
  hasPrePushHook(): Promise<boolean> {
    return this.#hasHook ??= hooksFolder(this.folder.repository)
      .then(({ path }) => !!host.stat(join(path, "pre-push")));
  }

  /** Waits for the fetches that are under way. */
  settle(): Promise<void> {
    return this.#inTurn(() => {});
  }

  async #connection(timeoutMs: number): Promise<Connection> {
    const remote = await (this.#remote ??= remoteOf(this.#top, this.trunk));
    return { top: this.#top, remote, timeoutMs };
  }

  async #read(): Promise<SeenLease[]> {
    const leases: SeenLease[] = [];
    const kept: Job[] = [];
    for (const { name, commit, parents, body } of await commitsBelow(this.#top, this.#here)) {
      const runner = /^runners\/([\da-f]{6})$/.exec(name)?.[1];
      const lease = runner && readLease(body);
      if (lease) leases.push({ ...lease, runner, commit });
      const { job, machine } = readKeptJob(body) ?? {};
      if (!job || name !== `jobs/${job.id}`) continue;
      const [base] = parents;
      const work = { branch: `${this.#here}/${name}`, base, head: base && commit };
      kept.push(jobOf(job, { ...work, machine, sharedAs: commit, landing: undefined }));
    }
    const underWay = leases.flatMap(({ jobs, machine, until }) =>
      jobs.map((job) => jobOf(job, { machine, branch: "", heldUntil: until }))
    );
    this.folder.recordElsewhere([
      ...kept.filter((job) => !isActive(job)),
      ...underWay.filter((job) => isActive(job) && job.stage !== "claim" && job.stage !== "close"),
    ]);
    return leases;
  }
}
