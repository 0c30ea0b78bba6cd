import type { Line } from "./lines.ts";

/** Editors and formatters wrap at this column or a later one. An indent is a sign of it in itself. */
const NARROWEST_WRAP = { plain: 72, indented: 40 };

export const BULLET = /^\s*[-*+][ \t]+/;
const OPENS_BLOCK = /^\s*(?:[-*+]\s|\d{1,9}[.)]\s|[>|]|#{1,6}\s)/;
const FIRST_WORD = /^(?:`[^`]{0,200}`|\S){1,200}/;

/** Whether `line` goes on with the paragraph or bullet above it. */
export function continuesParagraph(line: Line | undefined): line is Line {
  return line?.kind === "text" && !OPENS_BLOCK.test(line.text);
}

/**
 * The line at `index` with the lines that were wrapped off it. A line counts as wrapped when the
 * next word would not have fitted, or it ends in a comma; after a short line, new text begins.
 */
export function unwrap(lines: readonly Line[], index: number): { text: string; count: number } {
  let previous = lines[index]!.text.trimEnd();
  let text = previous;
  let count = 1;
  for (let line; continuesParagraph(line = lines[index + count]); count++) {
    const words = line.text.trim();
    const width = previous.length + 1 + (FIRST_WORD.exec(words)?.[0].length ?? 0);
    const narrowest = NARROWEST_WRAP[/^\s/.test(line.text) ? "indented" : "plain"];
    if (width <= narrowest && !previous.endsWith(",")) break;
    text += ` ${words}`;
    previous = line.text.trimEnd();
  }
  return { text, count };
}
