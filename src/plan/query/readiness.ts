/** Which items can be started now, and in what order the method takes them. */
import {
  PRIORITIES,
  type Priority,
  PRIORITY_ICONS,
  type PriorityIcon,
} from "../format/vocabulary.ts";
import { Dependencies } from "../item/dependencies.ts";
import type { Item } from "../item/item.ts";
import type { Plan } from "../plan.ts";
import type { Phase } from "../progress/phase.ts";
import type { Row } from "../progress/progress.ts";
import { citedIds, rowsByPhase } from "../progress/steps.ts";

/** Why an item cannot be started. */
export interface Obstacle {
  kind: "finished" | "claimed" | "started" | "blocked" | "waiting";
  /** Completes a sentence that starts with the item's ID. */
  text: string;
}

/** What the other worktrees of the repository say about this one's items. */
export interface Elsewhere {
  /** The items that are claimed or finished there. */
  taken: ReadonlyMap<string, Obstacle>;
  /** The items whose claim here is a copy of one that was released there. */
  released: ReadonlySet<Item>;
}

export interface ReadyItem {
  item: Item;
  /** Why it has its place in the order. */
  reason: string;
}

/** A step of an active phase that cites an item. */
export interface ItemStep {
  row: Row;
  phase: Phase;
  isRunningPhase: boolean;
}

/** The items visited to count what all ready ones unblock, which would otherwise be quadratic. */
const UNBLOCK_BUDGET = 500_000;
const NO_DATE = "9999-99-99";

export class Readiness {
  readonly #items: ReadonlyMap<string, Item>;
  readonly #dependencies: Dependencies;
  readonly #steps: Map<string, ItemStep>;
  readonly #today: string;
  readonly #elsewhere: Elsewhere | undefined;

  constructor(
    { items, progress }: Pick<Plan, "items" | "progress">,
    { today, elsewhere }: { today: string; elsewhere?: Elsewhere },
  ) {
    this.#items = items;
    this.#dependencies = new Dependencies(items);
    this.#steps = stepsByItem(progress);
    this.#today = today;
    this.#elsewhere = elsewhere;
  }

  stepOf(id: string): ItemStep | undefined {
    return this.#steps.get(id);
  }

  obstacleOf(item: Item): Obstacle | undefined {
    const { id, status } = item;
    if (!item.open) return { kind: "finished", text: "is ticked as done" };
    const isHeld = isTaken(item) && !this.#elsewhere?.released.has(item);
    if (isHeld && item.assignee) return { kind: "claimed", text: `is claimed by ${item.assignee}` };
    const taken = this.#elsewhere?.taken.get(id);
    if (taken) return taken;
    if (status === "blocked") return { kind: "blocked", text: "has the status blocked" };
    const row = this.#steps.get(id)?.row;
    if (row?.status === "⛔") {
      return { kind: "blocked", text: `is in the blocked step ${row.step}` };
    }
    if (this.#dependencies.isBlocked(id)) {
      const awaited = this.#dependencies.waitsFor(id);
      const more = awaited.length > 5 ? ` and ${awaited.length - 5} more` : "";
      return { kind: "waiting", text: `waits for ${awaited.slice(0, 5).join(", ")}${more}` };
    }
    return isHeld ? { kind: "started", text: `has the status ${status}` } : undefined;
  }

  /** The ready items: the running phase first, then by priority, due date and what they unblock. */
  ranked(): ReadyItem[] {
    const isOpen = (id: string) => this.#items.get(id)!.open;
    // The first test settles most items of a large plan, at a fraction of the cost.
    const ready = [...this.#items.values()].filter((item) =>
      !this.#dependencies.waitsFor(item.id).some(isOpen) && !this.obstacleOf(item)
    );
    const limit = Math.max(50, Math.floor(UNBLOCK_BUDGET / ready.length));
    const countWaiting = this.#waitingCounter(limit);
    return ready.map((item) => {
      const step = this.#steps.get(item.id);
      const { priority, due = NO_DATE } = item;
      return {
        item,
        step,
        phase: step?.isRunningPhase ? 0 : 1,
        priority: PRIORITY_ICONS.indexOf(priority as PriorityIcon) + 1 || PRIORITY_ICONS.length + 1,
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
        due !== NO_DATE && `${due < this.#today ? "overdue since" : "due"} ${due}`,
        unblocks > 0 && `unblocks ${unblocks}${unblocks === limit ? " or more" : ""}`,
      ].filter(Boolean).join(", "),
    }));
  }

  /** Counts the items that wait for one, however indirectly, up to `limit`. */
  #waitingCounter(limit: number): (id: string) => number {
    const nodes = new Map<string, Waited>();
    for (const id of this.#items.keys()) nodes.set(id, { waiting: [], seenFrom: undefined });
    for (const [id, node] of nodes) {
      for (const awaited of this.#dependencies.waitsFor(id)) nodes.get(awaited)!.waiting.push(node);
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

function priorityText(priority: Priority): string {
  if (priority === "🔵") return "test gap";
  return `${priority === "unknown" ? "no" : PRIORITIES[priority].words[0]} priority`;
}

interface Waited {
  waiting: Waited[];
  seenFrom: Waited | undefined;
}

/** Whether someone is at work on it. An assignee alone says only who should be. */
export function isTaken(item: Item): boolean {
  const { status } = item;
  return status === "doing" || status === "review" ||
    (item.value("claimed") !== undefined && item.assignee !== undefined);
}

/** Each item's first unfinished step. */
function stepsByItem(progress: Plan["progress"]): Map<string, ItemStep> {
  const phases = [...rowsByPhase(progress)];
  const having = (status: Row["status"]) =>
    phases.filter(([, rows]) => rows.some((row) => row.status === status)).map(([phase]) => phase);
  // Between two steps none is running, yet the phase is under way.
  const running = having("🔄").length > 0 ? having("🔄") : having("✅");
  const steps = new Map<string, ItemStep>();
  for (const [phase, rows] of phases) {
    const isRunningPhase = running.includes(phase);
    for (const row of rows.filter(({ status }) => status !== "✅")) {
      for (const id of citedIds(row, phase)) {
        const known = steps.get(id);
        if (known && (known.isRunningPhase || !isRunningPhase)) continue;
        steps.set(id, { row, phase, isRunningPhase });
      }
    }
  }
  return steps;
}
