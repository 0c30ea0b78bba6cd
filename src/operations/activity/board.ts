import { basename } from "pathe";
import { capitalized } from "../../base/words.ts";
import { findRepository, siblingRoots } from "../../git/repository.ts";
import { explainError } from "../../host/explain_error.ts";
import { delay } from "../../host/mod.ts";
import { displayWidth } from "../../markdown/width.ts";
import { splitAssignee } from "../../plan/item/state.ts";
import { type Card, type Column, columnsOf } from "../../plan/query/board.ts";
import { type Damaged, damageOf } from "../../plan/validate/damage.ts";
import { readProject } from "../../project/read.ts";
import { signatureOf } from "../../store/plan/load.ts";
import { type Context, defineOperation } from "../operation.ts";
import { flag, optionalCount } from "../params.ts";
import type { Style } from "../style.ts";

/** The plan's items by state. */
interface BoardResult extends Damaged {
  columns: Column[];
}

const CARDS_SHOWN = 6;
const POLL_MS = 200;
/** The day, a flow or a release in another worktree can move a card with no change to a plan. */
const REFRESH_MS = 5000;

const GAP = "  ";
const COLUMN_WIDTH = { least: 18, most: 44 };
const ALWAYS_SHOWN = ["ready", "doing", "done"];

export const operation = defineOperation({
  summary: "Show the items in columns by state, fitted to the terminal.",
  details: `The text shows the first ${CARDS_SHOWN} cards of each column, and JSON has them all.`,
  examples: ["stepwell board", "stepwell board --watch"],
  effect: "read",
  interruptible: true,
  params: {
    limit: optionalCount("At most this many cards in a column"),
    watch: flag("Keep it up to date until Ctrl-C", { only: "cli" }),
  },

  async run({ limit, watch }, context): Promise<BoardResult | undefined> {
    const read = async (): Promise<BoardResult> => {
      const reading = await readProject(context);
      const columns = columnsOf(reading, limit ?? (context.rendersText ? CARDS_SHOWN : undefined));
      return { columns, damage: damageOf(reading.plan) };
    };
    const board = await read();
    if (!watch || !context.signal) return board;
    await follow(context, { board, read });
    return undefined;
  },

  render: (board, style) => board ? boardText(board.columns, style) : "",
});

/** Reports the board again and again; the terminal draws it only when it looks different. */
async function follow(
  { planRoot, signal, report, now }: Context,
  { board, read }: { board: BoardResult; read(): Promise<BoardResult> },
): Promise<void> {
  let known: string | undefined;
  while (!signal!.aborted) {
    try {
      const repository = findRepository(planRoot);
      const roots = [planRoot, ...repository ? siblingRoots(repository) : []];
      const current = `${roots.map(signatureOf)} ${Math.floor(+now() / REFRESH_MS)}`;
      if (current !== known) board = await read();
      known = current;
      report?.({ message: board.damage ? `${board.damage[0]}\n\n` : "", view: board });
    } catch (error) {
      // A checkout or an editor can take a file away for a moment.
      report?.({ message: `${explainError(error).message}\n\n`, view: board });
    }
    await delay(POLL_MS);
  }
}

/** Columns that do not fit side by side go on below. */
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
    `${style.bold(paint(capitalized(state)))} ${style.dim(String(count))}`,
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
