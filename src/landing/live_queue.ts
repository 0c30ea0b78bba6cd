/** The landing queue of one trunk while a runner works: it builds the candidates, and sees the trunk move. */
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { changesBetween, commitTree, treeOf } from "../git/commits.ts";
import { mergedTree } from "../git/merging.ts";
import { mixTrees } from "../git/scratch_commits.ts";
import type { PlanStore } from "../store/plan/store.ts";
import type { Changes, Place } from "./line.ts";
import {
  afterEvent,
  emptyQueue,
  type Entry,
  nextStep,
  type Queue,
  type QueueEvent,
  type QueueStep,
} from "./queue.ts";
import type { Trunk } from "./trunk.ts";
import pLimit from "p-limit";

/** The longer nothing happens, the less often the remote is asked. */
const POLL = { shortestMs: 200, longestMs: 10_000, shareOfQuiet: 0.2 };
/** Another machine may have joined the line in the same moment, with a lower ticket. */
const JOINING_MS = 2000;
const LOOKS_BEFORE_GIVING_UP = 5;

interface QueuedWork extends Changes {
  id: string;
}

export type Turn = Exclude<QueueStep, { type: "wait" | "build" }>;

export class LiveQueue {
  /** Looking at the trunk and moving it take turns, so that our own landing is never taken for news. */
  readonly inTurn: <T>(action: () => Promise<T>) => Promise<T> = pLimit(1);
  #queue: Queue = emptyQueue("");
  #tip = "";
  #changedAt = 0;
  readonly #own = new Map<string, Required<Place>>();
  #foreign: readonly Place[] = [];
  #gone = new Set<string>();
  #failedLooks = 0;
  #watch: AbortController | undefined;
  readonly #listeners = new Set<() => void>();

  constructor(readonly trunk: Trunk, private readonly store: Pick<PlanStore, "isAmongCode">) {}

  /** The IDs of the items, the first in line first. */
  get order(): string[] {
    return this.#queue.entries.filter(({ foreign }) => !foreign).map(({ id }) => id);
  }

  async join({ id, base, head }: QueuedWork): Promise<void> {
    await this.inTurn(() => this.look());
    // It joins at the end, also if this machine's clock is behind.
    const taken = [...this.#own.values(), ...this.#foreign].map(({ ticket }) => ticket + 1);
    this.#own.set(id, { id, ticket: Math.max(Date.now(), ...taken), work: { base, head } });
    this.tell({ type: "joined", id });
    if (this.trunk.line) this.#watchLine();
  }

  /** Events that are told together end no run in between. */
  tell(...events: QueueEvent[]): void {
    this.#queue = events.reduce(afterEvent, this.#queue);
    this.#changedAt = Date.now();
    const { order } = this;
    for (const id of this.#own.keys()) if (!order.includes(id)) this.#own.delete(id);
    if (order.length === 0) this.#watch?.abort();
    const hopeful = this.#queue.entries.filter(({ candidate }) =>
      !candidate || (candidate.commit && candidate.result !== "failed")
    );
    this.trunk.line?.announce(hopeful.flatMap(({ id }) => this.#own.get(id) ?? []));
    for (const listener of [...this.#listeners]) listener();
  }

  /** Builds the work's candidate and waits, until it has something else to do. */
  async next({ id }: QueuedWork, signal: AbortSignal): Promise<Turn> {
    while (true) {
      signal.throwIfAborted();
      const step = nextStep(this.#queue, id);
      if (step.type === "build") {
        const { work } = this.#own.get(step.id) ?? this.#foreign.find(({ id }) => id === step.id)!;
        const commit = await this.#build(work!, step.on);
        // Another entry behind the same work may have built it meanwhile.
        if (isDeepStrictEqual(nextStep(this.#queue, id), step)) {
          this.tell({ ...step, type: "built", commit });
        }
      } else if (step.type === "wait") await this.#change(signal);
      else return step;
    }
  }

  holds(id: string, turn: Turn): boolean {
    return isDeepStrictEqual(nextStep(this.#queue, id), turn);
  }

  /** Ends the action once the queue has no more use for it, and then gives nothing. */
  async whileNeeded<T>(
    { id, turn }: { id: string; turn: Turn },
    action: (signal: AbortSignal) => Promise<T>,
  ): Promise<T | undefined> {
    const abort = new AbortController();
    const listener = () => void (this.holds(id, turn) || abort.abort());
    this.#listeners.add(listener);
    listener();
    try {
      return await action(abort.signal);
    } catch (error) {
      if (abort.signal.aborted) return undefined;
      throw error;
    } finally {
      this.#listeners.delete(listener);
    }
  }

  /** Gives the trunk's tip. A commit that touches only the plan needs no new run. Call it in turn. */
  async look(): Promise<string> {
    const { tip, others } = await this.trunk.survey?.() ??
      { tip: await this.trunk.tip(), others: [] };
    this.#failedLooks = 0;
    const { trunk } = this.#queue;
    const hasMoved = tip !== this.#tip && !(trunk && await this.hasSameCode(trunk, tip));
    const events = hasMoved ? await this.#explain(tip) : [];
    // An entry that has landed may be listed a moment longer.
    this.#gone = new Set(others.map(({ id }) => id).filter((id) => this.#gone.has(id)));
    const foreign = others.filter(({ id }) => !this.#gone.has(id));
    if (!isDeepStrictEqual(foreign, this.#foreign)) {
      this.#foreign = foreign;
      events.push(this.#ordering());
    }
    if (events.length > 0) this.tell(...events);
    return this.#tip = tip;
  }

  /** Counts a landing that another commit has overtaken, whatever that changed. */
  async lookAfterLoss(): Promise<void> {
    const { trunk } = this.#queue;
    await this.look();
    if (this.#queue.trunk === trunk) this.tell({ type: "moved", trunk });
  }

  /** The candidate's tree, with the plan as the trunk's tip has it. */
  async treeFor(commit: string, tip: string): Promise<string> {
    const { top } = this.trunk.repository;
    const paths = (await changesBetween(top, commit, tip)).map(({ path }) => path)
      .filter((path) => this.#isPlan(path));
    const take = { from: tip, paths };
    return await treeOf(
      top,
      paths.length > 0 ? await mixTrees(top, { base: commit, take }) : commit,
    );
  }

  async hasSameCode(one: string, other: string): Promise<boolean> {
    if (one === other) return true;
    const changes = await changesBetween(this.trunk.repository.top, one, other);
    return changes.every(({ path }) => this.#isPlan(path));
  }

  /** If the new tip is what another machine was expected to land, those behind it stay as they are. */
  async #explain(tip: string): Promise<QueueEvent[]> {
    const passed: string[] = [];
    for (const { id, candidate } of this.#queue.entries.filter(({ foreign }) => foreign)) {
      if (!candidate?.commit) continue;
      if (await this.hasSameCode(candidate.commit, tip)) {
        for (const landed of [...passed, id]) this.#gone.add(landed);
        return [...passed.map((id) => ({ type: "left" as const, id })), { type: "landed", id }];
      }
      passed.push(id);
    }
    return [{ type: "moved", trunk: tip }];
  }

  /** Every machine comes to the same order, so no two wait for each other. */
  #ordering(): QueueEvent {
    const line = [...this.#own.values(), ...this.#foreign]
      .sort((a, b) => a.ticket - b.ticket || (a.id < b.id ? -1 : 1))
      .map(({ id, work }): Pick<Entry, "id" | "foreign"> => ({
        id,
        foreign: this.#own.has(id) ? undefined : work ? "seen" : "unseen",
      }));
    return { type: "ordered", line };
  }

  /** Asks the remote for as long as other machines are ahead in the line, or may be. */
  async #watchLine(): Promise<void> {
    this.#watch?.abort();
    const { signal } = this.#watch = new AbortController();
    for (const joinedAt = Date.now();;) {
      const share = (Date.now() - this.#changedAt) * POLL.shareOfQuiet;
      const pauseMs = Math.min(Math.max(share, POLL.shortestMs), POLL.longestMs);
      await setTimeout(pauseMs, undefined, { signal }).catch(() => {});
      if (signal.aborted) return;
      const { entries } = this.#queue;
      const ahead = entries.slice(0, entries.findLastIndex(({ foreign }) => !foreign));
      if (ahead.some(({ foreign }) => foreign) || Date.now() - joinedAt < JOINING_MS) {
        await this.inTurn(() => this.look()).catch(() => this.#forgetOthers());
      }
    }
  }

  /** Nothing waits for ever for a remote that is away. Whoever then goes to land hears of it. */
  #forgetOthers(): void {
    if (++this.#failedLooks < LOOKS_BEFORE_GIVING_UP) return;
    this.#foreign = [];
    this.tell(this.#ordering());
  }

  async #build({ base, head }: Changes, on: string): Promise<string | undefined> {
    if (await this.hasSameCode(base, on)) return head;
    const { top } = this.trunk.repository;
    // With `base` as its only parent, the merge brings just the work, even if the trunk was rewritten.
    const side = await commitTree(top, `${on}^{tree}`, { parents: [base], message: "Trunk" });
    const tree = await mergedTree(top, side, head);
    return tree && await commitTree(top, tree, { parents: [on], message: "Candidate" });
  }

  #isPlan(path: string): boolean {
    const { prefix } = this.trunk.repository;
    const folder = prefix && `${prefix}/`;
    return path.startsWith(folder) && this.store.isAmongCode(path.slice(folder.length));
  }

  #change(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        this.#listeners.delete(wake);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      this.#listeners.add(wake);
      signal.addEventListener("abort", wake);
    });
  }
}
