/** The question on which an item is blocked. `edit/notes.ts` writes it. */
import type { Note } from "./body_parts.ts";
import type { Item } from "./item.ts";

/** Its latest question, unless that has been answered or the item has moved on. */
export function openQuestion(item: Item): Note | undefined {
  if (item.status !== "blocked") return undefined;
  const latest = item.notes.findLast(({ kind }) => kind);
  return latest?.kind === "question" ? latest : undefined;
}
