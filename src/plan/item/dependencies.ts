import { addTo } from "../../base/groups.ts";
import type { Item } from "./item.ts";

const NONE: readonly string[] = [];

/** Which items of `BACKLOG.md` wait for which. No walk here recurses, so chains can be any length. */
export class Dependencies {
  readonly #items: ReadonlyMap<string, Item>;
  readonly #children = new Map<string, string[]>();
  /** Those that may wait for any. */
  readonly #waiting: string[] = [];
  readonly #waits = new Map<string, readonly string[]>();
  readonly #handedDown = new Map<string, readonly string[]>();

  constructor(items: ReadonlyMap<string, Item>) {
    this.#items = items;
    items.forEach((item, id) => {
      const { dependsOn, parent } = item.work;
      if (dependsOn) this.#waiting.push(id);
      if (!parent || item.parent === undefined) return;
      addTo(this.#children, item.parent, id);
      this.#waiting.push(item.parent);
    });
  }

  /** The items in `BACKLOG.md` that name this one as their parent. */
  childrenOf(id: string): readonly string[] {
    return this.#children.get(id) ?? NONE;
  }

  /** Its open parent, that one's open parent, and so on. */
  *ancestorsOf(id: string): Generator<Item> {
    const seen = new Set([id]);
    for (
      let item = this.#parentOf(id);
      item?.open && !seen.has(item.id);
      item = this.#parentOf(item.id)
    ) {
      seen.add(item.id);
      yield item;
    }
  }

  /** What it waits for only because an item that it is part of does. */
  inheritedBy(id: string): readonly string[] {
    if (!this.#parentOf(id)) return NONE;
    const unknown: Item[] = [];
    let inherited = NONE;
    for (const ancestor of this.ancestorsOf(id)) {
      const known = this.#handedDown.get(ancestor.id);
      if (known) {
        inherited = known;
        break;
      }
      unknown.push(ancestor);
    }
    for (const ancestor of unknown.reverse()) {
      // A parent that lists its own parts as dependencies only says what holds anyway.
      const outside = this.#dependenciesOf(ancestor.id).filter((other) =>
        !this.isPartOf(other, ancestor.id)
      );
      this.#handedDown.set(ancestor.id, inherited = union(outside, inherited));
    }
    return inherited;
  }

  /** Whether it is a child of `ancestor`, at any depth. */
  isPartOf(id: string, ancestor: string): boolean {
    for (const item of this.ancestorsOf(id)) if (item.id === ancestor) return true;
    return false;
  }

  /**
   * The items in `BACKLOG.md` that this one directly waits for: its dependencies, its children, and
   * the dependencies of the items that it is part of.
   */
  waitsFor(id: string): readonly string[] {
    let ids = this.#waits.get(id);
    if (ids) return ids;
    ids = union(union(this.#dependenciesOf(id), this.childrenOf(id)), this.inheritedBy(id));
    this.#waits.set(id, ids);
    return ids;
  }

  /** Every open item that this one waits for, however indirectly, the nearest first. */
  blockedBy(id: string, limit = Infinity): string[] {
    const seen = new Set([id]);
    const blockers: string[] = [];
    for (const current of seen) {
      for (const other of this.waitsFor(current)) {
        if (seen.has(other)) continue;
        seen.add(other);
        if (this.#items.get(other)!.open && blockers.push(other) >= limit) return blockers;
      }
    }
    return blockers;
  }

  isBlocked(id: string): boolean {
    const awaited = this.waitsFor(id);
    return awaited.length > 0 && (awaited.includes(id) || this.blockedBy(id, 1).length > 0);
  }

  /** The shortest chain of waiting from one item to another, both included. */
  path(from: string, to: string, within?: ReadonlySet<string>): string[] | undefined {
    const cameFrom = new Map<string, string | undefined>([[from, undefined]]);
    for (const current of cameFrom.keys()) {
      for (const other of this.waitsFor(current)) {
        if (other === to) {
          const path = [to];
          for (let id: string | undefined = current; id !== undefined; id = cameFrom.get(id)) {
            path.push(id);
          }
          return path.reverse();
        }
        if (!cameFrom.has(other) && (within?.has(other) ?? true)) cameFrom.set(other, current);
      }
    }
    return undefined;
  }

  /** The groups of items that all wait for each other, by Tarjan's algorithm. */
  loops(): Set<string>[] {
    const loops: Set<string>[] = [];
    const visits = new Map<string, Visit>();
    const unsettled: Visit[] = [];
    const enter = (id: string, caller?: Visit): Visit => {
      const order = visits.size;
      const visit = { id, order, lowest: order, next: 0, caller, depth: unsettled.length };
      visits.set(id, visit);
      unsettled.push(visit);
      return visit;
    };
    for (const start of this.#waiting) {
      if (visits.has(start)) continue;
      for (let visit: Visit | undefined = enter(start); visit;) {
        const other: string | undefined = this.waitsFor(visit.id)[visit.next++];
        if (other !== undefined) {
          const known = visits.get(other);
          if (known) visit.lowest = Math.min(visit.lowest, known.order);
          else visit = enter(other, visit);
          continue;
        }
        if (visit.lowest === visit.order) {
          const group = unsettled.splice(visit.depth);
          for (const member of group) member.order = Infinity;
          const isLoop = group.length > 1 || this.waitsFor(visit.id).includes(visit.id);
          if (isLoop) loops.push(new Set(group.map(({ id }) => id)));
        } else visit.caller!.lowest = Math.min(visit.caller!.lowest, visit.lowest);
        visit = visit.caller;
      }
    }
    return loops;
  }

  #dependenciesOf(id: string): readonly string[] {
    const named = this.#items.get(id)?.dependsOn ?? NONE;
    return named.length > 0 ? named.filter((other) => this.#items.has(other)) : NONE;
  }

  #parentOf(id: string): Item | undefined {
    const parent = this.#items.get(id)?.parent;
    return parent === undefined ? undefined : this.#items.get(parent);
  }
}

function union(some: readonly string[], others: readonly string[]): readonly string[] {
  if (some.length === 0) return others;
  return others.length === 0 ? some : [...new Set(some.concat(others))];
}

interface Visit {
  id: string;
  /** When it was entered; infinite once its group is settled. */
  order: number;
  lowest: number;
  next: number;
  caller: Visit | undefined;
  depth: number;
}

/** `H1 → H2 → H1`, with the middle of a long chain left out. */
export function describeChain(ids: readonly string[]): string {
  const shown = ids.length > 12
    ? [...ids.slice(0, 6), `… ${ids.length - 9} more …`, ...ids.slice(-3)]
    : ids;
  return shown.join(" → ");
}
