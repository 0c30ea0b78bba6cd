/** What becomes of an item that is open on one side and archived on the other. */
import { withMark } from "../item/heading.ts";
import type { Item } from "../item/item.ts";
import type { Plan } from "../plan.ts";
import { itemPieces, phaseKey, type Piece, tellsWhoWorks, textOf } from "./pieces.ts";
import { withoutTicks } from "./ticks.ts";

/**
 * What an open copy says that the archived block does not, and that is new since `base`. After a
 * squash there is no base; then who worked on the item does not count, since that moves on.
 */
export function unarchivedPieces(open: Item, archived: Item, base?: Item): Piece[] {
  const wordsOf = (piece: Piece) =>
    piece.key === "heading" ? withMark(textOf(piece)!, " ") : withoutTicks(textOf(piece)!);
  const known = new Set([archived, base ?? archived].flatMap(itemPieces).map(wordsOf));
  return itemPieces(open).filter((piece) =>
    !known.has(wordsOf(piece)) && piece.field !== "formerly" && (base || !tellsWhoWorks(piece))
  );
}

/** Whether the other side has archived this active phase since, with every line that it has. */
export function isArchivedPhase(
  phase: Piece,
  { base, other }: { base: Plan; other: Plan },
): boolean {
  const archivedIn = (plan: Plan) =>
    plan.phaseArchives.flatMap(({ progress }) => progress.phases)
      .find((candidate) => phaseKey(candidate) === phase.key);
  const archived = archivedIn(base) ? undefined : archivedIn(other);
  // Finishing a step may add a remark to its line.
  return !!archived &&
    phase.lines.every(({ text }) => archived.block.some((line) => line.text.startsWith(text)));
}
