/** Recognises parts of a file that are the same in two versions, though they read differently. */
import { STAMP } from "../format/stamp.ts";
import { type Outline, type Piece, textOf } from "./pieces.ts";
import type { Three } from "./three_way.ts";

export const SHARD_HEADER = "shard header";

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
