import { relative } from "pathe";
import type { OutputStream } from "../host/host.ts";
import { absolutePath, host, nativePath } from "../host/mod.ts";
import { displayWidth } from "../markdown/width.ts";
import type { Style, TableOptions } from "../operations/style.ts";

const ESCAPE = "\x1b";
/** The colours that a style sets, and no others. */
const OWN_COLOUR = new RegExp(`${ESCAPE}\\[(?:1|2|22|3[12369])m`, "g");
const CONTROL = new RegExp(`(${OWN_COLOUR.source})|[^\\t\\n -~\\xa0-\\uffff]`, "g");
const BAR_WIDTH = 20;
const GAP = "  ";
/** A column is not cut to less than this. */
const NARROWEST_COLUMN = 16;

/** One of stdout and stderr, and how text for people looks on it. */
export class Terminal {
  readonly style: Style;
  readonly isInteractive: boolean;
  readonly #stream: OutputStream;
  readonly #hasColour: boolean;
  #transientLines = 0;
  #screen: string | undefined;

  constructor(stream: OutputStream) {
    this.#stream = stream;
    this.isInteractive = stream.isTerminal();
    const isForced = (host.env("FORCE_COLOR") ?? "0") !== "0";
    this.#hasColour = !host.env("NO_COLOR") &&
      (isForced || (this.isInteractive && host.env("TERM") !== "dumb"));
    this.style = createStyle(this.#hasColour, () => this.#columns());
  }

  /** Prints a line or several. Control characters in users' text cannot steer the terminal. */
  print(text: string, end = "\n"): void {
    this.clearTransient();
    const safe = text.replaceAll("\r\n", "\n")
      .replace(CONTROL, (match, colour) => colour && this.#hasColour ? match : "\uFFFD");
    this.#write(safe + end);
  }

  /** Shows a passing state, until the next output replaces it. Only a terminal gets it. */
  showTransient(text: string): void {
    if (!this.isInteractive) return;
    // Lines that have scrolled out of sight could not be erased.
    const lines = text.split("\n").slice(0, Math.max(1, (host.rows() || 24) - 1));
    this.print(lines.map((line) => cut(line, this.#columns() - 1)).join("\n"), "");
    this.#transientLines = lines.length;
  }

  /** Shows a view in place of the last one, as far as it fits. A pipe gets one after the other. */
  showScreen(text: string): void {
    const shown = this.isInteractive
      ? firstLines(text, Math.max(2, (host.rows() || 24) - 1))
      : text;
    if (shown === this.#screen) return;
    if (this.isInteractive) {
      // The first view scrolls what was there out of sight, rather than erase it.
      const room = this.#screen === undefined ? "\n".repeat(host.rows()) : "";
      this.#write(`${room}${ESCAPE}[H${ESCAPE}[J`);
    }
    this.print(shown);
    this.#screen = shown;
  }

  clearTransient(): void {
    if (this.#transientLines === 0) return;
    this.#write(`\r${ESCAPE}[K${`${ESCAPE}[A${ESCAPE}[K`.repeat(this.#transientLines - 1)}`);
    this.#transientLines = 0;
  }

  #write(text: string): void {
    try {
      this.#stream.write(text);
    } catch (error) {
      // A command whose terminal has been closed must still be able to wind up.
      if (!this.isInteractive) throw error;
    }
  }

  #columns(): number {
    return this.isInteractive ? host.columns() || 80 : Infinity;
  }
}

export function createStyle(hasColour: boolean, columns: () => number): Style {
  const paint = (on: number, off: number) => (text: string) =>
    hasColour && text !== "" ? `${ESCAPE}[${on}m${text}${ESCAPE}[${off}m` : text;
  const style: Style = {
    bold: paint(1, 22),
    dim: paint(2, 22),
    red: paint(31, 39),
    green: paint(32, 39),
    yellow: paint(33, 39),
    cyan: paint(36, 39),
    table: (rows, options = {}) => layOut(rows, { ...options, columns: columns() }),
    facts: (rows) =>
      rows.map(([label, value]) => `${style.dim(label!.padEnd(7))}  ${value}`).join("\n"),
    notes: (remarks = []) =>
      remarks.filter(Boolean).map((remark) => `${style.yellow("note:")} ${remark}`),
    width: () => columns() < Infinity ? columns() : Math.abs(Number(host.env("COLUMNS"))) || 80,

    fit(text, width) {
      const shown = cut(text.replaceAll("\t", " "), width);
      return shown + " ".repeat(Math.max(0, width - visibleWidth(shown)));
    },

    bar(done, total) {
      // Only a finished bar is full, and only an untouched one empty.
      const exact = total === 0 ? 0 : BAR_WIDTH * done / total;
      const filled = exact < 1 ? Math.ceil(exact) : Math.min(BAR_WIDTH, Math.floor(exact));
      return style.green("█".repeat(filled)) + style.dim("░".repeat(BAR_WIDTH - filled));
    },

    diff(text) {
      const colours: Record<string, (line: string) => string> = {
        "+": style.green,
        "-": style.red,
        "@": style.cyan,
      };
      return text.split("\n").map((line) => (colours[line[0]!] ?? style.dim)(line)).join("\n");
    },

    path(path) {
      const full = absolutePath(path);
      const short = relative(absolutePath(host.cwd()), full) || ".";
      return nativePath(
        short.startsWith("../../") && full.length < short.length + 20 ? full : short,
      );
    },
  };
  return style;
}

function layOut(
  rows: readonly (readonly string[])[],
  { indent = 0, alignRight = [], shrink = -1, columns }: TableOptions & { columns: number },
): string {
  const measured = rows.map((row) => row.map(visibleWidth));
  const widths: number[] = [];
  for (const row of measured) {
    row.forEach((width, at) => widths[at] = Math.max(widths[at] ?? 0, width));
  }
  const total = widths.reduce(
    (sum, width) => sum + (width && width + GAP.length),
    indent - GAP.length,
  );
  const widest = widths[shrink];
  if (widest !== undefined && total > columns) {
    widths[shrink] = Math.max(Math.min(widest, NARROWEST_COLUMN), widest - (total - columns));
  }
  return rows.map((row, index) => {
    let line = " ".repeat(indent);
    row.forEach((cell, at) => {
      const room = widths[at]!;
      if (room === 0) return;
      const fits = measured[index]![at]! <= room;
      const text = fits ? cell : cut(cell, room);
      const padding = " ".repeat(room - (fits ? measured[index]![at]! : visibleWidth(text)));
      line += (alignRight.includes(at) ? padding + text : text + padding) + GAP;
    });
    return line.trimEnd();
  }).join("\n");
}

function visibleWidth(text: string): number {
  return displayWidth(text.includes(ESCAPE) ? text.replace(OWN_COLOUR, "") : text);
}

/** Cuts text to a width, with an ellipsis. Its colour codes all stay, so that they end. */
function cut(text: string, width: number): string {
  if (visibleWidth(text) <= width) return text;
  let room = width - 1;
  return text.replace(new RegExp(`${OWN_COLOUR.source}|.\uFE0F?`, "gsu"), (piece) => {
    if (piece[0] === ESCAPE) return piece;
    if (room < 0) return "";
    room -= displayWidth(piece);
    return room < 0 ? "…" : piece;
  });
}

/** The text if it has at most `count` lines; else the last of them says how many are left out. */
export function firstLines(text: string, count: number): string {
  const lines = text.split("\n");
  if (lines.length <= count) return text;
  return [...lines.slice(0, count - 1), `… ${lines.length - count + 1} more lines`].join("\n");
}
