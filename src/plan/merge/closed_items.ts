/** What becomes of an item that is open on one side and archived on the other. */
import { Draft } from "../../markdown/draft.ts";
import { BACKLOG } from "../format/paths.ts";
import type { LateNote } from "../format/reminders.ts";
import { isNoteKey } from "../item/field_table.ts";
import { withMark } from "../item/heading.ts";
import type { Item } from "../item/item.ts";
import { type Plan, PlanFile } from "../plan.ts";
import { CLOSING_FIELDS, inOrderOfTime } from "./note_order.ts";
import { itemPieces, phaseKey, type Piece, tellsWhoWorks, textOf } from "./pieces.ts";
import { otherSide, type Side, type Three } from "./three_way.ts";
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

/** The notes that one side wrote on items while `closing` archived them. They follow the item. */
export function lateNotes(plans: Three<Plan>, closing: Side): LateNote[] {
  const { base, [closing]: own, [otherSide(closing)]: open } = plans;
  return [...open!.items.values()].flatMap((item) => {
    const { id } = item;
    const archived = own!.items.has(id) ? undefined : own!.archived.get(id);
    if (!archived || base.archived.has(id)) return [];
    const pieces = unarchivedPieces(item, archived.value, base.items.get(id));
    if (pieces.some(({ field }) => !isNoteKey(field))) return [];
    return pieces.map((piece) => ({ id, text: textOf(piece)! }));
  });
}

/** Gives each item the notes that it lacks, wherever it stands by now. */
export function withLateNotes(plan: Plan, notes: readonly LateNote[]): Plan {
  const drafts = new Map<string, Draft>();
  for (const id of new Set(notes.map(({ id }) => id))) {
    const open = plan.items.get(id);
    const home = open ? { file: plan.file(BACKLOG), value: open } : plan.archived.get(id);
    if (!home) continue;
    const { file, value: item } = home;
    const known = new Set(itemPieces(item).map(textOf));
    const missing = notes.filter((note) => note.id === id && !known.has(note.text));
    if (missing.length === 0) continue;
    if (!drafts.has(file.path)) drafts.set(file.path, new Draft(file));
    drafts.get(file.path)!.rewrite(item.block, withNotes(item, missing.flatMap(piecesOf)));
  }
  return plan.with(Array.from(drafts, ([path, { text }]) => ({ path, after: text })));
}

function piecesOf({ id, text }: LateNote): Piece[] {
  const [item] = new PlanFile(BACKLOG, `### [ ] ${id}\n${text}\n`).backlog.items;
  return itemPieces(item!).slice(1);
}

function withNotes(item: Item, notes: readonly Piece[]): string[] {
  const pieces = itemPieces(item);
  const end = pieces.findLastIndex(({ field }) => !CLOSING_FIELDS.includes(field)) + 1;
  const places = pieces.toSpliced(end, 0, ...notes.map((note) => ({ ...note, gap: [] })));
  return inOrderOfTime(places.map((piece) => ({ piece })))
    .flatMap(({ piece }, index) => [...places[index]!.gap, ...piece.lines].map(({ text }) => text));
}
