/** Turns the order of a list into links, so that its tasks become ready one after another. */
import { isClosed, isOpen, type SourceItem } from "./source.ts";

/** A task in its place among its siblings. */
export interface Turn {
  item: SourceItem;
  /** Neighbours with the same value can run side by side. */
  batch?: unknown;
  /** Nothing waits for an optional task. */
  isOptional?: boolean;
  children?: Turn[];
}

/** Two long batches in a row would need a link from each task of one to each of the other. */
const MOST_LINKS = 2500;

/** Makes each task wait for those before it. Gives the tasks that whatever comes next waits for. */
export function putInOrder(turns: readonly Turn[], before: SourceItem[] = []): SourceItem[] {
  for (const batch of batchesOf(turns)) {
    const isCostly = batch.length * before.length > MOST_LINKS;
    const lead = isCostly ? batch.find(({ item }) => !isClosed(item.state)) : undefined;
    const ends = batch.flatMap((turn) => {
      const awaited = !isCostly || turn === lead ? before : lead ? [lead.item] : [];
      turn.item.after = awaited.map(({ id }) => id);
      return endsOf(turn, awaited);
    });
    // A task that was finished out of turn does not let the next one pass an open one.
    before = ends.length > 0 && ends.some(isOpen) ? ends : before.filter(isOpen).concat(ends);
  }
  return before;
}

function endsOf({ item, isOptional, children = [] }: Turn, awaited: SourceItem[]): SourceItem[] {
  const last = putInOrder(children, awaited);
  if (isOptional) return [];
  if (children.length === 0) return [item];
  // A parent stands for its children only if it waits for exactly those that are needed.
  if (isClosed(item.state)) return [item, ...last.filter(isOpen)];
  return hasOptionalPart(children) ? last : [item];
}

function hasOptionalPart(turns: readonly Turn[]): boolean {
  return turns.some(({ item, isOptional, children = [] }) =>
    (isOptional && isOpen(item)) || hasOptionalPart(children)
  );
}

function batchesOf(turns: readonly Turn[]): Turn[][] {
  const batches: Turn[][] = [];
  for (const turn of turns) {
    const last = batches.at(-1);
    if (turn.batch !== undefined && turn.batch === last?.[0]?.batch) last!.push(turn);
    else batches.push([turn]);
  }
  return batches;
}
