/** Keeps a runner supplied with items, until nothing is ready or a limit is reached. */
import { StepwellError } from "../base/error.ts";
import { currentBranch } from "../git/run.ts";
import { explainError } from "../host/explain_error.ts";
import type { Item } from "../plan/item/item.ts";
import { readProject } from "../project/read.ts";
import { signatureOf } from "../store/plan/load.ts";
import type { Runner } from "./runner.ts";
import { takeJob } from "./new_job.ts";
import { type Choice, readyItems, TrunkView } from "./queue.ts";
import { isActive, type Job } from "./state/job.ts";
import { trunkOf } from "../landing/trunk.ts";

/** What else makes an item ready, such as a commit or a date, is noticed this often. */
const RESCAN_MS = 5000;

export interface Orders extends Choice {
  trunk: string;
  watch?: boolean;
}

/** Gives the ready items that it passed over, each with the reason. */
export async function runWork(runner: Runner, orders: Orders): Promise<Map<string, string>> {
  const dispatcher = new Dispatcher(runner, orders);
  runner.isWatching = !!orders.watch;
  while (true) {
    // A task that ends meanwhile may free an item that this round has not seen.
    const wasIdle = runner.running.length === 0;
    await dispatcher.fill();
    const waits = orders.watch && !runner.haltedBy && !dispatcher.isFull;
    if (wasIdle && runner.running.length === 0 && !waits) break;
    if (wasIdle || runner.running.length > 0) await runner.tick();
  }
  if (dispatcher.isFull) {
    runner.halt(`it may take no more items than ${runner.settings.maxItems}`, "limit");
  }
  await runner.windUpOrphans();
  return dispatcher.passedOver;
}

class Dispatcher {
  readonly passedOver = new Map<string, string>();
  #view: TrunkView | undefined;
  #trouble: string | undefined;
  #lastLook = { signature: "", at: 0 };

  constructor(private readonly runner: Runner, private readonly orders: Orders) {}

  get isFull(): boolean {
    const { jobs, running, settings } = this.runner;
    return new Set([...jobs.keys(), ...running.map(({ id }) => id)]).size >=
      (settings.maxItems ?? Infinity);
  }

  async fill(): Promise<void> {
    const { runner, orders } = this;
    if (!this.#hasRoom()) return;
    const signature = `${signatureOf(runner.caller.planRoot)} ${
      runner.running.map(({ id }) => id)
    } ${runner.dropped.size}`;
    const isNews = signature !== this.#lastLook.signature ||
      Date.now() - this.#lastLook.at > RESCAN_MS;
    if (!isNews && (orders.watch || runner.running.length > 0)) return;
    this.#lastLook = { signature, at: Date.now() };
    try {
      // The look on which a run may end must not be an old one.
      await runner.caller.store.refresh(
        runner.running.length > 0 || orders.watch ? undefined : { maxAgeMs: 0 },
      );
      await this.#resumeOrphans();
      await this.#takeItems();
      this.#trouble = undefined;
    } catch (error) {
      // With more to come, a plan that is being merged or a remote that is away may yet mend.
      const { message } = explainError(error);
      if (!orders.watch && runner.running.length === 0) runner.halt(message, "fault");
      else if (message !== this.#trouble) runner.tell(`takes no new item for now: ${message}`);
      this.#trouble = message;
    }
  }

  #hasRoom(): boolean {
    return !this.runner.haltedBy && !this.isFull && this.runner.busy < this.runner.settings.jobs;
  }

  #isChosen({ id }: Pick<Job, "id">): boolean {
    const { ids } = this.orders;
    return (!ids?.length || ids.includes(id)) && !this.runner.dropped.has(id);
  }

  async #resumeOrphans(): Promise<void> {
    const { runner } = this;
    // A landing that was cut off holds git's lock, so it comes first, chosen or not.
    const orphans = runner.folder.orphans().sort((a, b) => Number(!a.landing) - Number(!b.landing));
    for (const orphan of orphans) {
      const isWanted = this.#isChosen(orphan) && this.#hasRoom();
      if (!isWanted && !orphan.landing) continue;
      const job = await runner.folder.adopt(orphan.id, runner.id);
      if (job) runner.start(job, { windsUp: !isWanted });
    }
  }

  async #takeItems(): Promise<void> {
    const { runner, orders: { trunk } } = this;
    const { caller, folder, settings } = runner;
    const [branch, { plan, readiness }] = await Promise.all([
      currentBranch(caller.codeRoot),
      readProject(caller),
    ]);
    // On another branch the main folder shows that branch's plan.
    if (branch !== trunk && caller.store.travelsWithCode) {
      throw new StepwellError("OFF_TRUNK", `the main folder is no longer on ${trunk}`, {
        hint: `Switch back to ${trunk}.`,
      });
    }
    const kept = new Map(folder.jobs().map((job) => [job.id, job]));
    // An item that has used up its patience in this run would only wait again.
    const proven = [...kept.values()].filter((job) =>
      job.stage === "waiting" && job.runner !== runner.id
    )
      .flatMap(({ id }) => plan.items.get(id) ?? []).filter((item) =>
        item.open && item.status === "review"
      );
    const isBegun = ({ id }: Item) => Number(kept.get(id)?.stage === "paused");
    const ready = readyItems(readiness, this.orders).sort((a, b) => isBegun(b) - isBegun(a));
    const wanted = [...proven, ...ready].filter((item) =>
      this.#isChosen(item) && !(kept.has(item.id) && isActive(kept.get(item.id)!))
    );
    this.passedOver.clear();
    if (wanted.length === 0) return;

    const tip = await trunkOf(folder.repository, { trunk, pushes: settings.push }).tip();
    if (this.#view?.commit !== tip) this.#view = new TrunkView(caller, tip);
    for (const item of wanted) {
      if (!this.#hasRoom()) return;
      const lack = !proven.includes(item) && await this.#view.lack(item, plan);
      if (lack) this.passedOver.set(item.id, lack);
      const job = !lack && await takeJob(runner, item, trunk);
      if (job) runner.start(job);
    }
  }
}
