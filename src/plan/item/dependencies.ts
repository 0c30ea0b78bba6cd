import type { Item } from "./item.ts";

/** Which items of `BACKLOG.md` wait for which. No walk here recurses, so chains can be any length. */
export class Dependencies {
  readonly #items: ReadonlyMap<string, Item>;
  readonly #children = new Map<string, string[]>();
  /** Those that may wait for any. */
  readonly #waiting: string[] = [];
  readonly #waits = new Map<string, string[]>();

  constructor(items: ReadonlyMap<string, Item>) {
    this.#items = items;
    items.forEach((item, id) => {
      const { dependsOn, parent } = item.work;
      if (dependsOn) this.#waiting.push(id);
      if (!parent || item.parent === undefined) return;
      this.#children.get(item.parent)?.push(id) ?? this.#children.set(item.parent, [id]);
      this.#waiting.push(item.parent);
    });
  }

  /** The items in `BACKLOG.md` that name this one as their parent. */
  childrenOf(id: string): readonly string[] {
    return this.#children.get(id) ?? [];
  }

  /** The items in `BACKLOG.md` that this one directly waits for: its dependencies and children. */
  waitsFor(id: string): readonly string[] {
    let ids = this.#waits.get(id);
    if (ids) return ids;
    ids = this.#items.get(id)?.dependsOn.filter((other) => this.#items.has(other)) ?? [];
    const children = this.#children.get(id);
    if (children) ids = [...new Set(ids.concat(children))];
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
    return this.waitsFor(id).includes(id) || this.blockedBy(id, 1).length > 0;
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
