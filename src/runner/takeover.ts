/** What becomes of the claims of a runner that is gone. */
import { Lander } from "../landing/land.ts";
import { trunkOf } from "../landing/trunk.ts";
import { setField, setTracking } from "../plan/edit/item_fields.ts";
import { addNote } from "../plan/edit/notes.ts";
import type { Item } from "../plan/item/item.ts";
import { readLanding } from "../plan/item/landing.ts";
import { loadPlan } from "../store/plan/load.ts";
import { isOverdue, type Lease } from "./machines/lease.ts";
import { jobOf } from "./machines/records.ts";
import type { SeenLease } from "./machines/work_refs.ts";
import { edit } from "./plan/writes.ts";
import type { Runner } from "./runner.ts";
import { actorUnder, type Job } from "./state/job.ts";

export class Takeover {
  /** A runner with items that has missed its renewals. The run stays to see what becomes of it. */
  overdue: SeenLease | undefined;
  /** The runners that this clone knows to be dead, whose leases nobody need wait out. */
  readonly #dead: ReadonlySet<string>;

  constructor(private readonly runner: Runner, private readonly lease: Lease) {
    this.#dead = new Set(runner.folder.orphans().map((job) => job.runner));
  }

  /** Frees the items of each runner whose lease has lapsed. */
  async run(): Promise<void> {
    const others = await this.lease.others({ isFresh: !!this.overdue });
    const lapsed = others.filter(({ runner, until }) =>
      until <= Date.now() || this.#dead.has(runner)
    );
    this.overdue = others.find((other) =>
      !lapsed.includes(other) && other.jobs.length > 0 && isOverdue(other)
    );
    for (const other of lapsed) await this.#clearUp(other);
    if (lapsed.length > 0) await this.lease.others({ isFresh: true });
  }

  /** The lease stays as a revoked one until the end, so that anyone can finish this after a crash. */
  async #clearUp({ runner: gone, commit, ...record }: SeenLease): Promise<void> {
    const { runner: { caller, folder }, lease: { refs } } = this;
    if (record.until) {
      const update = await refs.leaseUpdate(gone, commit, { ...record, until: 0, places: [] });
      if (await refs.push([update]) !== "pushed") return;
      commit = update.commit!;
    }
    await caller.store.refresh({ maxAgeMs: 0 });
    const held = [...(await loadPlan(caller.planRoot)).items.values()].filter((item) =>
      item.open && item.assignee?.endsWith(`-${gone}`) && !readLanding(item)
    );
    // This clone has their work, and carries on with it.
    const resumable = folder.orphans().map(({ actor }) => actor);
    const lost = held.filter(({ assignee }) => !resumable.includes(assignee!));
    for (const item of lost) await this.#free(item, record);
    if (lost.length === held.length) await refs.push([await refs.leaseUpdate(gone, commit)]);
  }

  async #free(
    { id, assignee }: Item,
    { jobs, machine }: Pick<SeenLease, "jobs" | "machine">,
  ): Promise<void> {
    const { runner } = this;
    const record = jobs.find((job) => job.id === id);
    if (record && await this.#hasLanded(jobOf(record, { machine, branch: "" }))) {
      return runner.tell(`archived ${id}, which ${machine} had landed`);
    }
    const job = { actor: assignee! };
    await edit({ run: runner, job }, { summary: `release ${id}` }, (revision) => {
      let item = revision.plan.items.get(id);
      if (!item || item.assignee !== assignee) return;
      const status = item.status === "blocked" || item.status === "suggested" ? undefined : "todo";
      item = setTracking(revision, item, { status, assignee: record?.assignedTo ?? "" });
      item = setField(revision, item, { key: "claimed", value: "" });
      const text = `Released, since the lease of its runner on ${machine} has lapsed.`;
      addNote(revision, item, { text, author: assignee! });
      revision.items.requestStamp();
    });
    // This runner may once have lost the race for it.
    runner.dropped.delete(id);
    runner.tell(`freed ${id}, since its runner on ${machine} is gone`);
  }

  /** The push of a landing also puts it into the lease. Its runner may have died just afterwards. */
  async #hasLanded(job: Job): Promise<boolean> {
    const { caller, folder } = this.runner;
    const { landing, evidence } = job;
    if (!landing || !evidence) return false;
    const trunk = trunkOf(folder.repository, job, this.lease);
    return await new Lander({ ...job, evidence }, trunk, caller).recover(landing);
  }
}

/** Puts the claim of a dead runner's job under this one's lease, unless a machine has freed it. */
export async function inheritClaim(runner: Runner, orphan: Job): Promise<Job> {
  const job = { ...orphan, actor: actorUnder(runner.id, orphan) };
  const lease = runner.leaseFor(job.trunk);
  runner.onChange(job);
  await lease.secure();
  // Whoever takes over from this runner must know of a landing that may have got through.
  if (job.landing) await lease.renew();
  await edit({ run: runner, job }, { summary: `resume ${job.id}` }, (revision) => {
    const item = revision.plan.items.get(job.id);
    if (item?.assignee === orphan.actor) setTracking(revision, item, { assignee: job.actor });
  });
  runner.folder.save(job);
  return job;
}
