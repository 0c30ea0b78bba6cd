/** The landing queue of one trunk while a runner works: it builds the candidates, and sees the trunk move. */
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { changesBetween, commitTree, treeOf } from "../git/commits.ts";
import { mergedTree } from "../git/merging.ts";
import { mixTrees } from "../git/scratch_commits.ts";
import { isPlanFile } from "../plan/format/paths.ts";
import type { PlanStore } from "../store/plan/store.ts";
import {
  afterEvent,
  emptyQueue,
  nextStep,
  type Queue,
  type QueueEvent,
  type QueueStep,
} from "./queue.ts";
import type { Trunk } from "./trunk.ts";

/** The changes between two commits, which are an item's work. */
export interface QueuedWork {
  id: string;
  base: string;
  head: string;
}

export type Turn = Exclude<QueueStep, { type: "wait" | "build" }>;

export class LiveQueue {
  /** Looking at the trunk and moving it take turns, so that our own landing is never taken for news. */
  readonly inTurn: <T>(action: () => Promise<T>) => Promise<T> = pLimit(1);
  #queue: Queue = emptyQueue("");
  #tip = "";
  readonly #listeners = new Set<() => void>();

  constructor(readonly trunk: Trunk, private readonly store: Pick<PlanStore, "travelsWithCode">) {}

  /** The IDs of the items, the first in line first. */
  get order(): string[] {
    return this.#queue.entries.map(({ id }) => id);
  }

  async join({ id }: QueuedWork): Promise<void> {
    await this.inTurn(() => this.look());
    this.tell({ type: "joined", id });
  }

  tell(event: QueueEvent): void {
    this.#queue = afterEvent(this.#queue, event);
    for (const listener of [...this.#listeners]) listener();
  }

  /** Builds the work's candidate and waits, until it has something else to do. */
  async next(work: QueuedWork, signal: AbortSignal): Promise<Turn> {
    const { id } = work;
    while (true) {
      signal.throwIfAborted();
      const step = nextStep(this.#queue, id);
      if (step.type === "build") {
        this.tell({ type: "built", id, on: step.on, commit: await this.#build(work, step.on) });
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
    const tip = await this.trunk.tip();
    const { trunk } = this.#queue;
    if (tip !== this.#tip && !(trunk && await this.hasSameCode(trunk, tip))) {
      this.tell({ type: "moved", trunk: tip });
    }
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

  async #build({ base, head }: QueuedWork, on: string): Promise<string | undefined> {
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
    return this.store.travelsWithCode && path.startsWith(folder) &&
      isPlanFile(path.slice(folder.length));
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
