/** Where a card lands. The board's order is the file's, in which a section holds one priority. */
import { priorityRank } from "../../../plan/format/vocabulary.ts";
import type { Card, Column } from "../../protocol.ts";
import type { ItemPosition } from "../state/writes.ts";

export interface Placement {
  column: Column;
  /** Its place among the column's other cards. */
  index: number;
  /** The card that it will stand next to in the file, unless it keeps its place there. */
  beside?: { card: Card; isAfter: boolean };
}

interface Drop {
  card: Card;
  column: Column;
  /** The place that was pointed at. */
  index: number;
  /** The cards that the column shows, without `card`. */
  others: readonly Card[];
  /** Every card, in the file's order. */
  all: readonly Card[];
}

/** Within its column a card can join another section. Into another column it keeps its own. */
export function placementOf(
  { card, column, index, others, all }: Drop,
  canReorder = true,
): Placement {
  const before = new Set(all.slice(0, all.findIndex((other) => isSame(other, card))));
  const natural = others.filter((other) => before.has(other)).length;
  if (column === "done") return { column, index: card.column === "done" ? natural : 0 };
  const isReopened = card.column === "done";
  const isKin = (other: Card | undefined) =>
    isReopened ? other?.priority === card.priority : other?.section === card.section;
  const rank = ({ priority }: Card) => priorityRank(priority);
  const unaimed = isReopened ? others.filter((other) => rank(other) <= rank(card)).length : natural;
  if (!canReorder) return { column, index: unaimed };
  if (column !== card.column) {
    const first = others.findIndex(isKin);
    if (first < 0) return { column, index: unaimed };
    index = Math.min(Math.max(index, first), others.findLastIndex(isKin) + 1);
  }
  if (index === natural && !isReopened) return { column, index };
  const [above, below] = [others[index - 1], others[index]];
  // Between two other sections it joins the one that is nearer to its own.
  const isAfter = isKin(above) || (!isKin(below) && index > natural);
  return { column, index, beside: { card: (isAfter ? above : below)!, isAfter } };
}

/** What `update` needs to put the card there. */
export function positionOf(card: Card, { beside }: Placement, all: readonly Card[]): ItemPosition {
  if (!beside) return {};
  const { section, priority } = beside.card;
  const slots = all.filter((other) =>
    other.column !== "done" && other.section === section && !isSame(other, card)
  );
  const position = String(slots.indexOf(beside.card) + (beside.isAfter ? 2 : 1));
  if (card.column === "done") return { position, section };
  if (section === card.section) return { position };
  return { position, section, priority: priority === "unknown" ? undefined : priority };
}

/** The cards as they will be, to show while the file is written. */
export function withMove(all: readonly Card[], card: Card, { column, beside }: Placement): Card[] {
  const rest = all.filter((other) => !isSame(other, card));
  const at = beside
    ? rest.findIndex((other) => isSame(other, beside.card)) + Number(beside.isAfter)
    : column === "done"
    ? 0
    : all.findIndex((other) => isSame(other, card));
  return rest.toSpliced(at, 0, { ...card, column });
}

function isSame(a: Card, b: Card): boolean {
  return a.id === b.id && a.project === b.project;
}
