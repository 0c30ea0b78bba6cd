/** Keeps an import that may have misread its source from being written unseen. */
import { StepwellError } from "../../base/error.ts";
import { plural } from "../../base/words.ts";
import { planCommand } from "../lists/task_list.ts";
import type { Note } from "../model/notes.ts";

const SHOWN = 10;

/** Whether the note is about what the source means, rather than what the plan can hold. */
export function isDoubt({ kind }: Note): boolean {
  return kind === "unread" || kind === "guessed";
}

/** `file` is the Markdown list that an agent could read instead. */
export function doubtfulImport(doubts: readonly Note[], file: string | undefined): StepwellError {
  const messages = doubts.map(({ message }) => message);
  const lines = [
    `the source is understood only in part, with ${plural(doubts.length, "doubt")}:`,
    ...messages.slice(0, SHOWN),
    ...doubts.length > SHOWN ? [`… and ${doubts.length - SHOWN} more`] : [],
  ];
  return new StepwellError("DOUBTFUL_IMPORT", lines.join("\n    "), {
    hint: "Nothing was written. Preview it and apply that preview, or add --force to take it " +
      `as it was read.${file ? ` An agent can read it instead, with ${planCommand(file)}.` : ""}`,
    data: { doubts: messages },
  });
}
