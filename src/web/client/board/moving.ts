/** A card on its way, by mouse or by keyboard. */
import { signal } from "@preact/signals";
import { capitalized } from "../../../base/words.ts";
import type { Card, Column } from "../../protocol.ts";
import { confirmRemoval, moveItem } from "../item/actions.tsx";
import { cards, cardsByKey, isAllProjects, keyOf, openItem, showAhead } from "../state/data.ts";
import { showFailure } from "../state/notices.ts";
import { focusItem } from "../state/spotlight.ts";
import { cardsByColumn, shownColumns } from "./filters.ts";
import { type Placement, placementOf, positionOf, withMove } from "./placement.ts";

const STEPS: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  h: [-1, 0],
  l: [1, 0],
  k: [0, -1],
  j: [0, 1],
};

/** The key of the card that is held. */
export const held = signal<string | undefined>(undefined);
export const target = signal<Placement | undefined>(undefined);
/** For screen readers. */
export const announcement = signal("");

export function aim(column: Column, index: number): void {
  const next = placementFor(column, index);
  const now = target.peek();
  if (next?.column !== now?.column || next?.index !== now?.index) target.value = next;
}

export function letGo(): void {
  held.value = undefined;
  target.value = undefined;
}

export function drop(): void {
  const card = cardsByKey.value.get(held.value ?? "");
  // The files may have changed since it was aimed.
  const placement = target.value && placementFor(target.value.column, target.value.index);
  letGo();
  if (!card || !placement || (placement.column === card.column && !placement.beside)) return;
  const position = positionOf(card, placement, cards.value);
  const moving = moveItem(card, placement.column, position);
  showAhead((all) => withMove(all, card, placement), moving).catch(showFailure);
  focusItem(keyOf(card));
}

/** Gives whether the key meant something. */
export function handleCardKey(card: Card, key: string): boolean {
  const step = STEPS[key];
  const own = cardsByColumn.value[card.column].indexOf(card);
  if (held.value) {
    if (key === " " || key === "Enter") drop();
    else if (key === "Escape") letGo();
    else if (step) carry(step);
    else return false;
    if (!step) announcement.value = key === "Escape" ? "Cancelled." : `Dropped ${card.id}.`;
  } else if (key === " ") {
    held.value = keyOf(card);
    aim(card.column, own);
    announcement.value =
      `Picked up ${card.id}. Arrow keys move it, Space drops it, Escape cancels.`;
  } else if (key === "Enter") openItem(card);
  else if (key === "Delete" && card.column !== "done") confirmRemoval(card);
  else if (step) {
    const filled = shownColumns.value.filter((column) => cardsByColumn.value[column].length > 0);
    const column =
      cardsByColumn.value[filled[filled.indexOf(card.column) + step[0]] ?? card.column];
    const next = column[Math.max(0, Math.min(own + step[1], column.length - 1))]!;
    focusCard(next);
  } else return false;
  return true;
}

function carry([across, down]: [number, number]): void {
  const columns = shownColumns.value;
  const from = target.value;
  if (!from) return;
  aim(columns[columns.indexOf(from.column) + across] ?? from.column, from.index + down);
  announcement.value = `${capitalized(target.value!.column)}, place ${target.value!.index + 1}`;
}

function placementFor(column: Column, wanted: number): Placement | undefined {
  const card = cardsByKey.value.get(held.value ?? "");
  if (!card) return undefined;
  const others = cardsByColumn.value[column].filter((other) => other !== card);
  const index = Math.max(0, Math.min(wanted, others.length));
  return placementOf({ card, column, index, others, all: cards.value }, !isAllProjects.value);
}

/** At once if it is on the page, so that no key is lost, and otherwise when its column has grown. */
export function focusCard(card: Card): void {
  const element = document.querySelector<HTMLElement>(`[data-card="${CSS.escape(keyOf(card))}"]`);
  if (element) element.focus();
  else focusItem(keyOf(card));
}
