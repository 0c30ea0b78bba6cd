/** Merges lists of pieces, and puts the result together with the spacing that it had. */
import { joinLines, type Line } from "../../markdown/lines.ts";
import { type Keyed, mergeOrder } from "./matching.ts";
import { type Piece, textOf } from "./pieces.ts";
import { allThree, type Chunk, mapThree, type Three, winner } from "./three_way.ts";

/** One piece as each version has it. */
export type Versions = Three<Piece | undefined>;

/** A piece of the merged text. */
export interface Merged {
  key: string;
  /** One of its versions, for its kind and its gap. */
  piece: Piece;
  chunks: readonly Chunk[];
}

export const EDITED_AND_GONE = "edited on one side, archived or deleted on the other";
export const BLANK: Line = { text: "", end: "", kind: "blank", offset: -1 };

/** `resolve` gives a piece's merged text, or nothing to leave it out. */
export function mergeSequence(
  keyed: Three<Keyed>,
  resolve: (versions: Versions, key: string) => readonly Chunk[],
): Merged[] {
  const keys = mapThree(keyed, (pieces) => [...pieces.keys()]);
  return mergeOrder(keys, (key) => keyed.ours.get(key)!.kind === "rule").flatMap((key) => {
    const versions = mapThree(keyed, (pieces) => pieces.get(key));
    const chunks = resolve(versions, key);
    const piece = versions.ours ?? versions.theirs ?? versions.base!;
    return chunks.length > 0 ? { key, piece, chunks } : [];
  });
}

/** Takes the change of the side that made one. `mergeBoth` is for a piece that both changed. */
export function resolvePiece(
  versions: Versions,
  mergeBoth: (versions: Versions & Record<"ours" | "theirs", Piece>) => readonly Chunk[],
): readonly Chunk[] {
  const side = winner(mapThree(versions, textOf));
  if (side) return versions[side]?.lines ?? [];
  const { base, ours, theirs } = versions;
  if (ours && theirs) return mergeBoth({ base, ours, theirs });
  return clash(versions, EDITED_AND_GONE);
}

export function clash({ base, ours, theirs }: Versions, reason?: string): Chunk[] {
  return [{ base: base?.lines, ours: ours?.lines ?? [], theirs: theirs?.lines ?? [], reason }];
}

export function joinSequence(merged: readonly Merged[], keyed: Three<Keyed>): Chunk[] {
  const above = mapThree(keyed, (pieces) => {
    const keys = [...pieces.keys()];
    return new Map(keys.map((key, index) => [key, keys[index - 1]]));
  });
  return merged.flatMap(({ key, piece, chunks }, index) => {
    const previous = merged[index - 1];
    // The versions in which it has the neighbour that it has now.
    const gaps = mapThree(
      keyed,
      (pieces, version) =>
        above[version].get(key) === previous?.key ? pieces.get(key)?.gap : undefined,
    );
    const side = winner(mapThree(gaps, (gap) => gap && joinLines(gap))) ?? "ours";
    const neighbours = allThree(
      mapThree(keyed, (pieces, version) => pieces.get(above[version].get(key)!)),
    );
    const gap = gaps[side] ?? gaps.ours ?? gaps.theirs ??
      newGap(piece, previous?.piece, neighbours);
    return [...gap, ...chunks];
  });
}

/** The gap between two pieces that were not neighbours before. */
function newGap(
  piece: Piece,
  previous: Piece | undefined,
  formerNeighbours: readonly (Piece | undefined)[],
): readonly Line[] {
  if (!previous) return [];
  const rule = piece.gap.findIndex(({ kind }) => kind === "rule");
  if (rule >= 0) return previous.kind === "rule" ? piece.gap.slice(rule + 1) : piece.gap;
  const hadSuchNeighbour = formerNeighbours.some((other) => other?.kind === previous.kind);
  const isListed = ["bullet", "entry", "row"].includes(piece.kind);
  if (isListed && piece.kind === previous.kind) return hadSuchNeighbour ? piece.gap : [];
  const staysClose = isListed && (hadSuchNeighbour || previous.kind === "heading");
  return piece.gap.length > 0 || staysClose ? piece.gap : [BLANK];
}
