/** Draws the board. Columns that do not fit side by side go on below. */
import { basename } from "../../host/path.ts";
import { displayWidth } from "../../markdown/width.ts";
import { splitAssignee } from "../../plan/item/assignee.ts";
import type { Card, Column } from "../../plan/query/board.ts";
import type { Style } from "../style.ts";

const GAP = "  ";
const COLUMN_WIDTH = { least: 18, most: 44 };
const ALWAYS_SHOWN = ["ready", "doing", "done"];

export function boardText(all: readonly Column[], style: Style): string {
  const columns = all.filter(({ state, count }) => count > 0 || ALWAYS_SHOWN.includes(state));
  const room = style.width() + GAP.length;
  const fitting = Math.max(1, Math.floor(room / (COLUMN_WIDTH.least + GAP.length)));
  const perBand = Math.ceil(columns.length / Math.ceil(columns.length / fitting));
  const width = Math.max(1, Math.min(COLUMN_WIDTH.most, Math.floor(room / perBand) - GAP.length));
  const bands: string[] = [];
  for (let first = 0; first < columns.length; first += perBand) {
    const cells = columns.slice(first, first + perBand)
      .map((column) => columnLines(column, width, style));
    const height = Math.max(...cells.map(({ length }) => length));
    const rows = Array.from(
      { length: height },
      (_, row) => cells.map((lines) => style.fit(lines[row] ?? "", width)).join(GAP).trimEnd(),
    );
    bands.push(rows.join("\n"));
  }
  return bands.join("\n\n");
}

function columnLines({ state, count, items }: Column, width: number, style: Style): string[] {
  const paint = state === "done" ? style.green : state === "blocked" ? style.red : String;
  return [
    `${style.bold(paint(state[0]!.toUpperCase() + state.slice(1)))} ${style.dim(String(count))}`,
    style.dim("─".repeat(width)),
    ...items.flatMap((card) => cardLines(card, width, style)),
    ...count > items.length ? [style.dim(`and ${count - items.length} more`)] : [],
  ];
}

/** The title takes up to two lines, and who has it a third. */
function cardLines(card: Card, width: number, style: Style): string[] {
  const { id, priority, state, assignee, worktree, criteria } = card;
  const icon = priority === "unknown" ? "  " : priority;
  const words = card.title.split(/\s+/);
  let first = "";
  const room = width - displayWidth(`${icon} ${id}`);
  while (words.length > 0 && displayWidth(`${first} ${words[0]}`) <= room) {
    first += ` ${words.shift()}`;
  }
  const facts = state === "done" ? [] : [
    criteria && `${criteria.done}/${criteria.total}`,
    assignee && splitAssignee(assignee).name,
    worktree && `in ${basename(worktree)}`,
  ].filter(Boolean);
  return [
    `${icon} ${style.cyan(id)}${first}`,
    ...[words.join(" "), style.dim(facts.join(" "))].filter(Boolean).map((line) => `   ${line}`),
  ];
}
