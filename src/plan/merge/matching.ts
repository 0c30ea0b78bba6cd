/** Finds out which pieces of three versions are the same, and in which order they end up. */
import { diffArrays } from "diff";
import { addTo, counter } from "../../base/groups.ts";
import { STAMP } from "../format/stamp.ts";
import { type Outline, type Piece, textOf } from "./pieces.ts";
import { allThree, mapThree, SIDES, type Three } from "./three_way.ts";
import { withoutTicks } from "./ticks.ts";

/** One version's pieces in order, by a key that the same piece has in the other versions. */
export type Keyed = Map<string, Piece>;

export const SHARD_HEADER = "shard header";

/** Takes the key from pieces that share it within a version: it does not tell them apart. */
export function dropRepeatedKeys(versions: Three<readonly Piece[]>): void {
  const repeated = new Set<string | undefined>();
  for (const pieces of allThree(versions)) {
    const seen = new Set<string>();
    for (const { key } of pieces) if (key && seen.size === seen.add(key).size) repeated.add(key);
  }
  for (const piece of allThree(versions).flat()) {
    if (repeated.has(piece.key)) Object.assign(piece, { key: undefined, label: piece.key });
  }
}

export function matchPieces(versions: Three<readonly Piece[]>): Three<Keyed> {
  dropRepeatedKeys(versions);
  const keys = new Map(versions.base.map((piece, index) => [piece, piece.key ?? `old ${index}`]));
  for (const side of SIDES) {
    for (const [piece, old] of ancestors(versions.base, versions[side])) {
      keys.set(piece, keys.get(old)!);
    }
  }
  return mapThree(versions, (pieces) => {
    const count = counter<string>();
    const newKey = (text: string) => `new ${count(text)} ${text}`;
    return new Map(
      pieces.map((piece) => [piece.key ?? keys.get(piece) ?? newKey(wordsOf(piece)), piece]),
    );
  });
}

/**
 * Every key of the three versions, in merged order. What a side added or moved follows the key that
 * it follows there, ours before theirs; theirs stays above a key of ours that `closes` the list.
 */
export function mergeOrder(
  keys: Three<readonly string[]>,
  closes: (key: string) => boolean = () => false,
): string[] {
  const ours = placements(keys.base, keys.ours);
  const theirs = placements(keys.base, keys.theirs);
  const placedByUs = new Set([...ours.values()].flat());
  const placedByThem = new Set([...theirs.values()].flat());
  return [undefined, ...keys.base].flatMap((anchor) => {
    const stays = anchor !== undefined && !placedByUs.has(anchor) && !placedByThem.has(anchor);
    const first = ours.get(anchor) ?? [];
    const second = theirs.get(anchor)?.filter((key) => !placedByUs.has(key)) ?? [];
    const closer = first.findIndex((key) => closes(key) && !placedByThem.has(key));
    const split = closer < 0 ? first.length : closer;
    return (stays ? [anchor] : []).concat(first.slice(0, split), second, first.slice(split));
  });
}

/** Two sides that each began this shard wrote one header, but for the time. */
export function keyShardHeader({ base, ours, theirs }: Three<Piece[]>): void {
  const notes = [ours[1], theirs[1]];
  const [one, other] = notes.map((piece) => textOf(piece)?.replace(STAMP, ""));
  if (base.length > 0 || !one?.startsWith(">") || one !== other) return;
  for (const note of notes) note!.key = SHARD_HEADER;
}

/** A new chapter in the place of one that is gone is that one, with another heading. */
export function recogniseRenamedChapters(base: Outline, side: Outline): void {
  const oldKeys = base.chapters.map(({ key }) => key);
  const keys = new Set(side.chapters.map(({ key }) => key));
  side.chapters.forEach((chapter, index) => {
    if (oldKeys.includes(chapter.key)) return;
    const above = oldKeys.indexOf(side.chapters[index - 1]!.key);
    const replaced = above < 0 ? undefined : oldKeys[above + 1];
    if (replaced !== undefined && !keys.has(replaced)) chapter.key = replaced;
  });
}

/** What a side added or moved, by the unmoved key that it follows. */
function placements(
  base: readonly string[],
  side: readonly string[],
): Map<string | undefined, string[]> {
  const inBase = new Set(base);
  const inSide = new Set(side);
  const unmoved = new Set(
    diffArrays(base.filter((key) => inSide.has(key)), side.filter((key) => inBase.has(key)))
      .flatMap(({ added, removed, value }) => added || removed ? [] : value),
  );
  const placed = new Map<string | undefined, string[]>();
  let anchor: string | undefined;
  for (const key of side) {
    if (unmoved.has(key)) anchor = key;
    else addTo(placed, anchor, key);
  }
  return placed;
}

/** For each of a side's pieces without a key, the one in the base that it is or that it replaces. */
function ancestors(base: readonly Piece[], side: readonly Piece[]): Map<Piece, Piece> {
  // Pieces with a key that both have serve as landmarks.
  const comparable = (pieces: readonly Piece[], others: readonly Piece[]) => {
    const keys = new Set(others.map(({ key }) => key));
    return pieces.filter(({ key }) => key === undefined || keys.has(key));
  };
  const before = comparable(base, side);
  const after = comparable(side, base);
  const token = (piece: Piece) => piece.key ?? `\n${wordsOf(piece)}`;
  const found = new Map<Piece, Piece>();
  const hunks: Record<"gone" | "come", Piece[]>[] = [{ gone: [], come: [] }];
  let [old, current] = [0, 0];
  for (const { added, removed, count } of diffArrays(before.map(token), after.map(token))) {
    for (let step = 0; step < count; step++) {
      if (removed) hunks.at(-1)!.gone.push(before[old++]!);
      else if (added) hunks.at(-1)!.come.push(after[current++]!);
      else found.set(after[current++]!, before[old++]!);
    }
    if (!added && !removed) hunks.push({ gone: [], come: [] });
  }

  const taken = new Set<Piece>();
  const pair = (gone: Piece[], come: Piece[], sortOf: (piece: Piece) => string | undefined) => {
    const waiting = new Map<string | undefined, Piece[]>();
    for (const piece of gone.toReversed()) {
      if (piece.key !== undefined || taken.has(piece)) continue;
      addTo(waiting, sortOf(piece), piece);
    }
    waiting.delete(undefined);
    for (const piece of come) {
      const match = piece.key === undefined && !found.has(piece) &&
        waiting.get(sortOf(piece))?.pop();
      if (!match) continue;
      found.set(piece, match);
      taken.add(match);
    }
  };
  const gone = hunks.flatMap((hunk) => hunk.gone);
  const come = hunks.flatMap((hunk) => hunk.come);
  // Moved, then edited in place, then moved and edited.
  pair(gone, come, wordsOf);
  for (const hunk of hunks) pair(hunk.gone, hunk.come, ({ kind, label }) => `${kind} ${label}`);
  pair(gone, come, ({ label }) => label);
  return found;
}

/** A criterion stays the same piece when it is ticked. */
function wordsOf(piece: Piece): string {
  return withoutTicks(textOf(piece)!);
}
