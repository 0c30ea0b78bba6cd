import { groupBy } from "../../base/groups.ts";

/** Of a longer cycle, only the start is named. */
const LONGEST_CHAIN = 8;

/** One item waits for another: as its dependency, or as a parent does for its child. */
export interface Wait {
  waiting: string;
  awaited: string;
  /** Such a link is dropped before any other of its cycle. */
  isWeak?: boolean;
}

/**
 * The links to drop so that no cycle is left, each with the chain that it would close. Links that
 * come earlier are the likelier to stay. Where a weak link goes, another cycle may be left, so ask
 * again. It does not recurse.
 */
export function closingLinks<T extends Wait>(links: readonly T[]): Map<T, string[]> {
  const outgoing = groupBy(links, ({ waiting }) => waiting);
  const closing = new Map<T, string[]>();
  const takenAt = ({ id, next }: { id: string; next: number }) => outgoing.get(id)![next - 1]!;
  const hasWeak = links.some(({ isWeak }) => isWeak);
  const finished = new Set<string>();
  const depths = new Map<string, number>();
  for (const start of outgoing.keys()) {
    const path = finished.has(start) ? [] : [{ id: start, next: 0 }];
    depths.set(start, 0);
    for (let step; (step = path.at(-1));) {
      const link = outgoing.get(step.id)?.[step.next++];
      if (!link) {
        finished.add(path.pop()!.id);
        continue;
      }
      if (finished.has(link.awaited)) continue;
      const depth = depths.get(link.awaited);
      if (depth === undefined) {
        depths.set(link.awaited, path.push({ id: link.awaited, next: 0 }) - 1);
        continue;
      }
      const way = path.slice(depth, depth + LONGEST_CHAIN).map(({ id }) => id);
      const isCut = path.length - depth > LONGEST_CHAIN;
      const weak = hasWeak ? weakestOf(path.slice(depth).map(takenAt)) : undefined;
      closing.set(weak ?? link, [step.id, ...way, ...isCut ? ["…", step.id] : []]);
    }
  }
  return closing;
}

/** The weak link of the item that a firm one leads to: that item moves ahead, and the rest stay. */
function weakestOf<T extends Wait>(cycle: readonly T[]): T | undefined {
  return cycle.find(({ isWeak }, index) => isWeak && !cycle.at(index - 1)!.isWeak);
}
