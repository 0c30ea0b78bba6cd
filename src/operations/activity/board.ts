import { findRepository, siblingRoots } from "../../git/repository.ts";
import { explainError } from "../../host/explain_error.ts";
import { delay } from "../../host/mod.ts";
import { type Column, columnsOf } from "../../plan/query/board.ts";
import { type Damaged, damageOf } from "../../plan/validate/damage.ts";
import { readProject } from "../../project/read.ts";
import { signatureOf } from "../../store/plan/load.ts";
import { type Context, defineOperation } from "../operation.ts";
import { flag, integer, optional } from "../params.ts";
import { boardText } from "./board_text.ts";

/** The plan's items by state. */
export interface BoardResult extends Damaged {
  columns: Column[];
}

const CARDS_SHOWN = 6;
const POLL_MS = 200;
/** The day, a flow or a release in another worktree can move a card with no change to a plan. */
const REFRESH_MS = 5000;

export const operation = defineOperation({
  summary: "Show the items in columns by state, fitted to the terminal.",
  details: `The text shows the first ${CARDS_SHOWN} cards of each column, and JSON has them all.`,
  examples: ["stepwell board", "stepwell board --watch"],
  effect: "read",
  interruptible: true,
  params: {
    limit: optional(integer("At most this many cards in a column", { minimum: 1 })),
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
