/** The states of one plan's items, and in what order the method takes them. */
import { type Priority, priorityRank, priorityWord } from "../format/vocabulary.ts";
import { Dependencies } from "../item/dependencies.ts";
import type { Item } from "../item/item.ts";
import { readLanding } from "../item/landing.ts";
import {
  type Holder,
  type ItemState,
  type OtherWorktrees,
  type State,
  stateOf,
  type StepFacts,
  type Surroundings,
} from "../item/state.ts";
import { dependenciesOf, findItem, Plan } from "../plan.ts";
import { type ItemStep, stepsOfItems } from "../progress/item_steps.ts";

interface ReadyItem {
  item: Item;
  /** Why it has its place in the order. */
  reason: string;
}

/** The items visited to count what all ready ones unblock, which would otherwise be quadratic. */
const UNBLOCK_BUDGET = 500_000;
const NO_DATE = "9999-99-99";

/** What is going on outside the plan's files. */
export interface Elsewhere extends OtherWorktrees {
  /** The step on which a flow is working. */
  flowStep?: string;
}

/** A plan, with all that is needed to tell its items' states. */
export interface Reading {
  plan: Plan;
  readiness: Readiness;
}

const NOWHERE: Elsewhere = { taken: new Map(), released: new Set() };

export class Readiness {
  readonly today: string;
  readonly #plan: Pick<Plan, "items" | "progress">;
  readonly #around: Surroundings;

  constructor(
    plan: Pick<Plan, "items" | "progress">,
    { today, elsewhere = NOWHERE }: { today: string; elsewhere?: Elsewhere },
  ) {
    this.today = today;
    this.#plan = plan;
    const dependencies = plan instanceof Plan ? dependenciesOf(plan) : new Dependencies(plan.items);
    const stepsOf = (id: string): StepFacts | undefined => {
      const steps = stepsOfItems(plan.progress).get(id);
      if (!steps) return undefined;
      const next = steps.open[0]?.row;
      return {
        blocked: next?.status === "⛔" ? next.step : undefined,
        inFlow: steps.open.find(({ row }) => row.step === elsewhere.flowStep)?.row.step,
        areFinished: steps.areFinished,
      };
    };
    this.#around = { today, dependencies, worktrees: elsewhere, stepsOf };
  }

  /** The states for work on these branches, which have the code of the items that wait for them. */
  onTopOf(...branches: (string | undefined)[]): Readiness {
    const below = new Set<string | undefined>(branches.filter(Boolean));
    if (below.size === 0) return this;
    const items = [...this.#plan.items].filter(([, item]) => !below.has(readLanding(item)?.branch));
    const plan = { items: new Map(items), progress: this.#plan.progress };
    return new Readiness(plan, { today: this.today, elsewhere: this.#around.worktrees });
  }

  /** The branches that an item could be built on, if only their landing holds it up. */
  branchesBelow(item: Item): string[] {
    if (this.stateOf(item).state !== "waiting") return [];
    const line = [item, ...this.dependencies.ancestorsOf(item.id)];
    const landings = line.flatMap(({ id }) => this.blockersOf(id))
      .flatMap((id) => readLanding(this.#plan.items.get(id)!) ?? []);
    const branches = [...new Set(landings.map(({ branch }) => branch))];
    return this.onTopOf(...branches).stateOf(item).state === "ready" ? branches : [];
  }

  get dependencies(): Dependencies {
    return this.#around.dependencies;
  }

  stateOf(item: Item, { isArchived = false } = {}): ItemState {
    return stateOf({ item, isArchived }, this.#around);
  }

  /** The item as its holder has it: another worktree's copy may have newer notes and ticks. */
  asHeld(item: Item): Item {
    const there = this.#around.worktrees.taken.get(item.id)?.item;
    return there && this.stateOf(item).holder?.worktree ? there : item;
  }

  /** The open items that an open item directly waits for. */
  blockersOf(id: string): string[] {
    const isOpen = (id: string) => this.#plan.items.get(id)?.open;
    return isOpen(id) ? this.dependencies.waitsFor(id).filter(isOpen) : [];
  }

  /** The item's first unfinished step. */
  stepOf(id: string): ItemStep | undefined {
    return stepsOfItems(this.#plan.progress).get(id)?.open[0];
  }

  /** The open items that someone holds, here or in another worktree, in file order. */
  held(): (ItemState & { item: Item; holder: Holder })[] {
    return [...this.#plan.items.values()].flatMap((item) => {
      const { work, id } = item;
      const mayBeHeld = work.assignee || this.#around.worktrees.taken.has(id) || this.stepOf(id);
      const state = mayBeHeld && this.stateOf(item);
      return state && state.holder ? { ...state, item, holder: state.holder } : [];
    });
  }

  /** The ready items: the running phase first, then by priority, due date and what they unblock. */
  ranked(): ReadyItem[] {
    const isOpen = (id: string) => this.#plan.items.get(id)!.open;
    // The first test settles most items of a large plan, at a fraction of the cost.
    const ready = [...this.#plan.items.values()].filter((item) =>
      !this.dependencies.waitsFor(item.id).some(isOpen) && this.stateOf(item).state === "ready"
    );
    const limit = Math.max(50, Math.floor(UNBLOCK_BUDGET / ready.length));
    const countWaiting = this.#waitingCounter(limit);
    return ready.map((item) => {
      const step = this.stepOf(item.id);
      const { priority, due = NO_DATE } = item;
      return {
        item,
        step,
        phase: step?.isRunningPhase ? 0 : 1,
        priority: priorityRank(priority),
        due,
        unblocks: countWaiting(item.id),
        line: step?.row.line ?? Number.MAX_SAFE_INTEGER,
      };
    }).sort((a, b) =>
      a.phase - b.phase || a.priority - b.priority ||
      Number(a.due > b.due) - Number(a.due < b.due) ||
      b.unblocks - a.unblocks || a.line - b.line
    ).map(({ item, step, due, unblocks }) => ({
      item,
      reason: [
        step?.isRunningPhase && `step ${step.row.step} of the running phase`,
        priorityText(item.priority),
        due !== NO_DATE && `${due < this.today ? "overdue since" : "due"} ${due}`,
        unblocks > 0 && `unblocks ${unblocks}${unblocks === limit ? " or more" : ""}`,
      ].filter(Boolean).join(", "),
    }));
  }

  /** Counts the items that wait for one, however indirectly, up to `limit`. */
  #waitingCounter(limit: number): (id: string) => number {
    const nodes = new Map<string, Waited>();
    for (const id of this.#plan.items.keys()) nodes.set(id, { waiting: [], seenFrom: undefined });
    for (const [id, node] of nodes) {
      for (const awaited of this.dependencies.waitsFor(id)) nodes.get(awaited)!.waiting.push(node);
    }
    return (id) => {
      const start = nodes.get(id)!;
      const queue = [start];
      for (let index = 0; index < queue.length; index++) {
        for (const node of queue[index]!.waiting) {
          if (node.seenFrom === start) continue;
          node.seenFrom = start;
          if (queue.push(node) > limit) return limit;
        }
      }
      return queue.length - 1;
    };
  }
}

/** The state of whatever has this ID. One that only a Done Index names is done. */
export function stateOfId({ plan, readiness }: Reading, id: string): ItemState {
  const item = findItem(plan, id);
  return item ? readiness.stateOf(item, { isArchived: !plan.items.has(id) }) : { state: "done" };
}

/** An entry of a result that names an item. It lacks a state only if no plan at hand has the item. */
export type Stated<T> = T & { state?: State };

export function withStates<T extends { id: string }>(
  entries: readonly T[],
  reading: Reading | undefined,
): Stated<T>[] {
  return entries.map((entry) =>
    reading?.plan.knows(entry.id) ? { ...entry, state: stateOfId(reading, entry.id).state } : entry
  );
}

function priorityText(priority: Priority): string {
  if (priority === "🔵") return "test gap";
  return `${priority === "unknown" ? "no" : priorityWord(priority)} priority`;
}

interface Waited {
  waiting: Waited[];
  seenFrom: Waited | undefined;
}
