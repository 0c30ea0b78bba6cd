import type { Piece } from "./pieces.ts";

const TIME = /^\S+\s+[*_]{2}[^*_]+[*_]{2} ?:?\s*(\d{4}-\d\d-\d\d \d\d:\d\d)/;

/**
 * Sorts an item's dated notes among the places that they have, and so too its `Finished` lines.
 * What closing added comes after the notes.
 */
export function inOrderOfTime<T extends { piece: Piece }>(parts: readonly T[]): T[] {
  const rankOf = ({ piece: { field, lines } }: T) => {
    const time = TIME.exec(lines[0]!.text)?.[1];
    return time &&
      (String(field) === "note"
        ? `1 ${time}`
        : String(field) === "finished"
        ? `2 ${time}`
        : undefined);
  };
  const dated = parts.filter(rankOf).sort((a, b) => rankOf(a)!.localeCompare(rankOf(b)!));
  let next = 0;
  return parts.map((part) => rankOf(part) ? dated[next++]! : part);
}
