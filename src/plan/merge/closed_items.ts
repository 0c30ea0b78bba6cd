/** What becomes of an item that is open on one side and archived on the other. */
import { Draft } from "../../markdown/draft.ts";
import { applyEdits } from "../../markdown/edit.ts";
import { withMark } from "../item/heading.ts";
import type { Item } from "../item/item.ts";
import type { Plan } from "../plan.ts";
import { CLOSING_FIELDS, inOrderOfTime } from "./note_order.ts";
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
  { origin, other }: { origin: Plan; other: Plan },
): boolean {
  const archivedIn = (plan: Plan) =>
    plan.phaseArchives.flatMap(({ progress }) => progress.phases)
      .find((candidate) => phaseKey(candidate) === phase.key);
  const archived = archivedIn(origin) ? undefined : archivedIn(other);
  // Finishing a step may add a remark to its line.
  return !!archived &&
    phase.lines.every(({ text }) => archived.block.some((line) => line.text.startsWith(text)));
}

/** Copies notes into the archive of `closing`, for the items that gained only notes in `open`. */
export function withLateNotes(closing: Plan, { open, base }: { open: Plan; base: Plan }): Plan {
  const drafts = new Map<string, Draft>();
  for (const item of open.items.values()) {
    if (closing.items.has(item.id)) continue;
    const archived = closing.archived.get(item.id);
    if (!archived || base.archived.has(item.id)) continue;
    const { file, value } = archived;
    const notes = unarchivedPieces(item, value, base.items.get(item.id));
    if (notes.length === 0 || notes.some(({ field }) => field !== "note")) continue;
    if (!drafts.has(file.path)) drafts.set(file.path, new Draft(file));
    drafts.get(file.path)!.rewrite(value.block, withNotes(value, notes));
  }
  return closing.with(Array.from(drafts, ([path, draft]) => ({
    path,
    after: applyEdits(closing.file(path).text, draft.edits()),
  })));
}

function withNotes(item: Item, notes: readonly Piece[]): string[] {
  const pieces = itemPieces(item);
  const end = pieces.findLastIndex(({ field }) => !CLOSING_FIELDS.includes(field)) + 1;
  const places = pieces.toSpliced(end, 0, ...notes.map((note) => ({ ...note, gap: [] })));
  return inOrderOfTime(places.map((piece) => ({ piece })))
    .flatMap(({ piece }, index) => [...places[index]!.gap, ...piece.lines].map(({ text }) => text));
}
