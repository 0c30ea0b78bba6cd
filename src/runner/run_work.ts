/** Keeps a runner supplied with items, until nothing is ready or a limit is reached. */
import { clockText } from "../base/clock.ts";
import { StepwellError } from "../base/error.ts";
import { branchTip } from "../git/branches.ts";
import { currentBranch } from "../git/run.ts";
import { explainError } from "../host/explain_error.ts";
import { archiveMerged, openBranch } from "../landing/night_branch.ts";
import type { Item } from "../plan/item/item.ts";
import { readProject } from "../project/read.ts";
import { signatureOf } from "../store/plan/load.ts";
import { inheritClaim, Takeover } from "./takeover.ts";
import type { Runner } from "./runner.ts";
import { takeJob } from "./new_job.ts";
import { restoreLandings } from "./plan/lost_landings.ts";
import { type Choice, readyItems, TrunkView } from "./queue.ts";
import { confines } from "./settings/confinement.ts";
import { lineUp } from "./settings/line_up.ts";
import { isActive, type Job } from "./state/job.ts";
import { trunkOf } from "../landing/trunk.ts";
import { ProcessTrees } from "../process/process_trees.ts";
import { runProcess } from "../process/run_process.ts";
import { failureOf } from "./task/task.ts";

/** What else makes an item ready, such as a commit or a date, is noticed this often. */
const RESCAN_MS = 5000;

export interface Orders extends Choice {
  trunk: string;
  /** The commit that work starts from. */
  tip: string;
  watch?: boolean;
}

/** Gives the ready items that it passed over, each with the reason. */
export async function runWork(runner: Runner, orders: Orders): Promise<Map<string, string>> {
  const dispatcher = new Dispatcher(runner, orders);
  const { onto } = runner.settings;
  if (onto) await openBranch(runner.folder.repository.top, onto, orders.tip);
  if (confines(runner.settings)) runner.confineChecks();
  runner.isWatching = !!orders.watch;
  while (true) {
    // A task that ends meanwhile may free an item that this round has not seen.
    const wasIdle = runner.running.length === 0;
    await dispatcher.fill();
    const waits = dispatcher.staysOn && !runner.haltedBy && !dispatcher.isFull;
    if (wasIdle && runner.running.length === 0 && !waits) break;
    if (wasIdle || runner.running.length > 0) await runner.tick();
  }
  if (dispatcher.isFull) {
    runner.halt(`it may take no more items than ${runner.settings.maxItems}`, "limit");
  }
  const { complaint } = runner.health;
  if (complaint) runner.halt(complaint, "fault");
  await runner.windUpOrphans();
  if (onto) await runAfter(runner, onto);
  return dispatcher.passedOver;
}

/** It runs in the main folder, which has none of the agents' code. */
async function runAfter(runner: Runner, branch: string): Promise<void> {
  const { settings: { after, timeout }, caller: { codeRoot, signal }, folder, jobs } = runner;
  const hasNews = [...jobs.values()].some(({ stage }) => stage === "landed");
  if (!after || !hasNews || runner.isInterrupted) return;
  const trees = new ProcessTrees({
    cwd: codeRoot,
    scratch: folder.path,
    env: { STEPWELL_BRANCH: branch },
  });
  const request = {
    command: after,
    stdin: "",
    timeoutMs: timeout * 1000,
    signal: signal ?? new AbortController().signal,
  };
  const result = await runProcess(trees, request).finally(() => trees.close());
  const failure = failureOf(result);
  // Its last line may be the address of the pull request.
  const said = new TextDecoder().decode(result.stdout).trim().split("\n").at(-1);
  if (failure) runner.faults.push(`the after command ${failure}`);
  else if (said) runner.notes.push(said);
}

class Dispatcher {
  readonly passedOver = new Map<string, string>();
  #view: TrunkView | undefined;
  #settledAt: string | undefined;
  #trouble: string | undefined;
  #lastLook = { signature: "", at: 0 };

  readonly #takeover: Takeover | undefined;

  constructor(private readonly runner: Runner, private readonly orders: Orders) {
    if (runner.settings.push) this.#takeover = new Takeover(runner, runner.leaseFor(orders.trunk));
  }

  /** Whether more items may come, though none is ready. */
  get staysOn(): boolean {
    return !!this.orders.watch || !!this.#takeover?.overdue;
  }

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
    if (!isNews && (this.staysOn || runner.running.length > 0)) return;
    this.#lastLook = { signature, at: Date.now() };
    try {
      // The look on which a run may end must not be an old one.
      await runner.caller.store.refresh(
        runner.running.length > 0 || orders.watch ? undefined : { maxAgeMs: 0 },
      );
      await this.#resumeOrphans();
      await this.#takeOver();
      await this.#archiveMerged();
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

  /** One item that waits keeps the run going. A second would only hold a claim and a worktree. */
  #wouldOnlyWait(item: Item): boolean {
    const { running, settings, outages } = this.runner;
    return running.some(({ wait }) => wait) &&
      lineUp(settings, { item }).every((agent) => outages.at(agent, Date.now()));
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
      const adopted = await runner.folder.adopt(orphan.id, runner.id);
      const job = adopted?.pushes && isWanted ? await inheritClaim(runner, adopted) : adopted;
      const isConfined = job?.isConfined || confines(runner.settings);
      if (job) runner.start({ ...job, isConfined }, { windsUp: !isWanted });
    }
  }

  async #takeOver(): Promise<void> {
    const before = this.#takeover?.overdue;
    await this.#takeover?.run();
    const silent = this.#takeover?.overdue;
    if (!silent || silent.runner === before?.runner) return;
    const time = clockText(new Date(silent.until), this.runner.caller.now());
    this.runner.tell(`the runner on ${silent.machine} is silent; its items are free at ${time}`);
  }

  /** A branch from an earlier run may have been merged since, and its items hold up others. */
  async #archiveMerged(): Promise<void> {
    const { runner, orders: { trunk } } = this;
    const head = await branchTip(runner.caller.codeRoot, trunk);
    if (head === this.#settledAt || await currentBranch(runner.caller.codeRoot) !== trunk) return;
    this.#settledAt = head;
    await restoreLandings(runner);
    for (const { id, reason } of await archiveMerged(runner.caller, { dryRun: false })) {
      runner.tell(
        reason ? `${id} is merged, but stays open: ${reason}` : `archived ${id}, which is merged`,
      );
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
    const ready = readyItems(readiness.onTopOf(settings.onto), this.orders).sort((a, b) =>
      isBegun(b) - isBegun(a)
    );
    const wanted = [...proven, ...ready].filter((item) =>
      this.#isChosen(item) && !(kept.has(item.id) && isActive(kept.get(item.id)!))
    );
    this.passedOver.clear();
    if (wanted.length === 0) return;

    const tip = await trunkOf(folder.repository, {
      trunk,
      pushes: settings.push,
      onto: settings.onto,
    }, settings.push ? runner.leaseFor(trunk) : undefined).tip();
    if (this.#view?.commit !== tip) this.#view = new TrunkView(caller, tip, settings.onto);
    runner.health.examine(tip, plan.items.values());
    for (const item of wanted) {
      if (!this.#hasRoom()) return;
      if (!proven.includes(item) && this.#wouldOnlyWait(item)) continue;
      const isBusy = runner.running.length > 0;
      if (runner.health.holdsBack(await this.#view.checksOf(item, plan), { isBusy })) continue;
      const lack = !proven.includes(item) && await this.#view.lack(item, plan);
      if (lack) this.passedOver.set(item.id, lack);
      const job = !lack && await takeJob(runner, item, trunk);
      if (job) runner.start(job);
    }
  }
}
