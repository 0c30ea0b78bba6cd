/**
 * A runner's hold on its claims: one ref of the remote, which one push renews for all of them. Each
 * push of code moves that ref too, in one atomic step. So once another machine has revoked the
 * lease, nothing of this runner's can land, however long it has slept and whatever its clock says.
 */
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { commitTree } from "../../git/commits.ts";
import type { PushResult, RefUpdate, RemoteFailure } from "../../git/remote.ts";
import type { Line, Place, Survey } from "../../landing/line.ts";
import { HOOK_TIMEOUT_MS } from "../../landing/trunk.ts";
import type { Job } from "../state/job.ts";
import type { WorkFolder } from "../state/work_folder.ts";
import { type LeaseRecord, recordOf } from "./records.ts";
import { type SeenLease, type Snapshot, WorkRefs } from "./work_refs.ts";

const RENEWALS_PER_LEASE = 4;
const LOST: PushResult = { failure: "overtaken", message: "this runner's lease has lapsed" };

interface Holder {
  runner: string;
  folder: WorkFolder;
  trunk: string;
  seconds: number;
  /** The jobs that it has under way. */
  jobs(): readonly Job[];
  confinesChecks(): boolean;
  note(text: string): void;
  onLoss(): Promise<void>;
}

/** Whether it has missed two renewals. Nobody then waits behind it in the queue. */
export function isOverdue({ until, seconds }: LeaseRecord): boolean {
  return until - Date.now() < seconds * 1000 / 2;
}

export class Lease implements Line {
  readonly refs: WorkRefs;
  isLost = false;
  /** The commit that the remote has. Absent while there is no lease. */
  #held: string | undefined;
  #renewedAt = 0;
  #opening: Promise<void> | undefined;
  #timer: ReturnType<typeof setInterval> | undefined;
  #places: readonly Required<Place>[] = [];
  #seen = { at: 0, leases: [] as SeenLease[] };
  readonly #inTurn = pLimit(1);
  /** By the work's last commit. */
  readonly #squashes = new Map<string, Promise<string>>();

  constructor(private readonly holder: Holder) {
    this.refs = new WorkRefs(holder.folder, holder.trunk);
  }

  /** Comes before a claim. It takes the lease, or renews it if the machine has slept. */
  async secure(): Promise<void> {
    await (this.#opening ??= this.#inTurn(() => this.#open()));
    if (Date.now() - this.#renewedAt > 2 * this.#periodMs) await this.renew();
  }

  /** Publishes the jobs as they stand. The next renewal makes up for one that fails. */
  renew(): Promise<void> {
    return this.#inTurn(async () => void (this.#held && await this.#replace()));
  }

  /** The same without waiting. Calls that come together make one push. */
  renewSoon(): void {
    if (this.#inTurn.pendingCount === 0) this.renew().catch(() => {});
  }

  /** The other runners' leases, as of one renewal ago at most. */
  async others({ isFresh = false } = {}): Promise<SeenLease[]> {
    if (isFresh || Date.now() - this.#seen.at > this.#periodMs) await this.#fetch();
    return this.#seen.leases.filter(({ runner }) => runner !== this.holder.runner);
  }

  async survey(trunk: string): Promise<Survey | RemoteFailure> {
    const snapshot = await this.#fetch(trunk);
    if ("failure" in snapshot) return snapshot;
    const live = snapshot.leases.filter((other) =>
      other.runner !== this.holder.runner && other.trunk === trunk && !isOverdue(other)
    );
    const others = live.flatMap(({ runner, places }) =>
      places.map(({ id, ticket, work, isConfined }) => ({
        id: `${id} ${runner} ${ticket}`,
        ticket,
        // To build on it is to run it.
        work: !isConfined || this.holder.confinesChecks() ? work : undefined,
      }))
    );
    return { tip: snapshot.tip!, others };
  }

  announce(places: readonly Required<Place>[]): void {
    if (isDeepStrictEqual(places, this.#places)) return;
    this.#places = places;
    this.renewSoon();
  }

  fence(push: (along: readonly RefUpdate[]) => Promise<PushResult>): Promise<PushResult> {
    return this.#inTurn(async () => {
      // No renewal can come between while a hook runs.
      const extraMs = this.#held && await this.refs.hasPrePushHook() ? HOOK_TIMEOUT_MS : 0;
      if (extraMs) await this.#replace({ extraMs });
      if (!this.#held) return this.isLost ? LOST : await push([]);
      const landing = this.holder.jobs().filter(({ landing }) => landing).map(({ id }) => id);
      const before = this.#places;
      const places = before.filter(({ id }) => !landing.includes(id));
      const result = await this.#replace({ places, push });
      if (result === "pushed" && this.#places === before) this.#places = places;
      if (extraMs && this.#held) await this.#replace();
      return result;
    });
  }

  /** A job that could not be closed is left for the next runner of any machine. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#inTurn(async () => {
      if (!this.#held) return;
      const revoked = this.holder.jobs().length > 0
        ? { ...await this.#record([]), until: 0 }
        : undefined;
      await this.refs.push([await this.refs.leaseUpdate(this.holder.runner, this.#held, revoked)]);
      this.#held = undefined;
    });
    await this.refs.settle();
  }

  get #periodMs(): number {
    return this.holder.seconds * 1000 / RENEWALS_PER_LEASE;
  }

  async #open(): Promise<void> {
    await this.#replace();
    const result = this.#held ? "pushed" : await this.#replace();
    if (this.#held) this.#timer = setInterval(() => this.renewSoon(), this.#periodMs);
    else if (result !== "pushed") {
      const [cause] = result.message.split("\n");
      this.holder.note(`the remote takes no lease (${cause}), so no machine can take over from it`);
    }
  }

  async #replace(
    { places = this.#places, extraMs = 0, push = (along) => this.refs.push(along) }: {
      places?: readonly Required<Place>[];
      extraMs?: number;
      push?: (along: readonly RefUpdate[]) => Promise<PushResult>;
    } = {},
  ): Promise<PushResult> {
    const record = await this.#record(places, extraMs);
    const update = await this.refs.leaseUpdate(this.holder.runner, this.#held ?? "", record);
    const result = await push([update]);
    if (result !== "pushed") await this.#findOut();
    else [this.#held, this.#renewedAt] = [update.commit, Date.now()];
    return result;
  }

  /** After a push that failed, the lease may be as it was, renewed all the same, or revoked. */
  async #findOut(): Promise<void> {
    const snapshot = await this.#fetch();
    if ("failure" in snapshot) return;
    const own = snapshot.leases.find(({ runner, until }) => runner === this.holder.runner && until);
    this.isLost = !!this.#held && !own;
    this.#held = own?.commit;
    if (this.isLost) await this.holder.onLoss();
  }

  async #fetch(branch?: string): Promise<Snapshot | RemoteFailure> {
    const snapshot = await this.refs.fetch({ branch });
    if ("leases" in snapshot) this.#seen = { at: Date.now(), leases: snapshot.leases };
    return snapshot;
  }

  async #record(places: readonly Required<Place>[], extraMs = 0): Promise<LeaseRecord> {
    const { trunk, seconds } = this.holder;
    const jobs = this.holder.jobs();
    const sendsWork = places.length > 0 && !await this.refs.hasPrePushHook();
    return {
      version: 1,
      machine: this.refs.machine,
      trunk,
      seconds,
      until: Date.now() + seconds * 1000 + extraMs,
      jobs: jobs.map(recordOf),
      places: await Promise.all(places.map(async (place) => ({
        id: place.id,
        ticket: place.ticket,
        isConfined: !!jobs.find(({ id }) => id === place.id)?.isConfined,
        work: sendsWork ? { base: place.work.base, head: await this.#squashed(place) } : undefined,
      }))),
    };
  }

  /** The agent's earlier commits may hold what it has taken out since. */
  #squashed({ id, work: { base, head } }: Required<Place>): Promise<string> {
    const { top } = this.holder.folder.repository;
    const facts = { parents: [base], message: `Work on ${id}` };
    if (!this.#squashes.has(head)) {
      this.#squashes.set(head, commitTree(top, `${head}^{tree}`, facts));
    }
    return this.#squashes.get(head)!;
  }
}
