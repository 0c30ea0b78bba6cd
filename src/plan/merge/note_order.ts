/** The order of what two sides have each added at the end of an item. */
import type { FieldKey } from "../item/field_table.ts";
import { readFields } from "../item/fields.ts";
import { readSignature } from "../item/signature.ts";
import type { Piece } from "./pieces.ts";
import { isNoteKey } from "../item/field_table.ts";

/** What closing an item adds to it, in that order. */
export const CLOSING_FIELDS: readonly (FieldKey | undefined)[] = [
  "archivedFrom",
  "finished",
  "done",
  "removed",
];

/** Sorts an item's dated notes among the places that they have. */
export function inOrderOfTime<T extends { piece: Piece }>(parts: readonly T[]): T[] {
  const times = new Map(
    parts.map((part) => [part, isNoteKey(part.piece.field) && timeOf(part.piece)]),
  );
  const dated = parts.filter((part) => times.get(part))
    .sort((a, b) => Number(times.get(a)! > times.get(b)!) - Number(times.get(a)! < times.get(b)!));
  let next = 0;
  return parts.map((part) => times.get(part) ? dated[next++]! : part);
}

/** Puts the closing lines that are `isNew` last. Of two `Finished` lines, the earlier stays. */
export function withOneClosing<T extends { piece: Piece }>(
  parts: readonly T[],
  isNew: (part: T) => boolean,
): T[] {
  const closing = parts.filter((part) => isNew(part) && CLOSING_FIELDS.includes(part.piece.field));
  const [, ...later] = closing.filter(({ piece }) => piece.field === "finished" && timeOf(piece))
    .sort((a, b) => timeOf(a.piece)!.localeCompare(timeOf(b.piece)!));
  const rank = ({ piece }: T) => CLOSING_FIELDS.indexOf(piece.field);
  return parts.filter((part) => !closing.includes(part))
    .concat(closing.filter((part) => !later.includes(part)).sort((a, b) => rank(a) - rank(b)));
}

function timeOf({ lines }: Piece): string | undefined {
  // The reader passes over a block's first line, which it takes for the heading.
  const [field] = readFields([lines[0]!, ...lines]);
  return readSignature(field?.value ?? "").signature?.at;
}
