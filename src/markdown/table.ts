import { escapeInline, unescapeInline } from "./escape.ts";
import { displayWidth } from "./width.ts";

/** A table line cut at its pipes. `lead + cells.join("|") + trail` is the line. */
interface TableLine {
  /** Up to and including the opening pipe, if there is one. */
  lead: string;
  /** With their padding and escapes. */
  cells: string[];
  trail: string;
}

/** Gives `undefined` for a line without a pipe. */
export function splitTableLine(text: string): TableLine | undefined {
  const cells = text.includes("\\|") ? text.split(/(?<!\\)\|/) : text.split("|");
  if (cells.length < 2) return undefined;
  const lead = cells[0]!.trim() === "" ? `${cells.shift()}|` : "";
  const trail = cells.length > 1 && cells.at(-1)!.trim() === "" ? `|${cells.pop()}` : "";
  return { lead, cells, trail };
}

/** Whether the line is the row of hyphens below a table's header. */
export function isDelimiterRow(text: string): boolean {
  return !/[^\s|:-]/.test(text) && text.includes("|") && text.includes("-");
}

export function cellText(cell: string | undefined): string {
  const text = cell?.trim() ?? "";
  return unescapeInline(text.includes("\\|") ? text.replaceAll("\\|", "|") : text);
}

/** The line with one cell changed. A padded cell keeps its width. */
export function replaceCell(line: TableLine, column: number, value: string): string {
  const cells = [...line.cells];
  const old = cells[column];
  const isLast = column >= cells.length - 1 && line.trail === "";
  if (old === undefined && !cells.at(-1)!.endsWith(" ")) cells[cells.length - 1] += " ";
  const before = old?.trim() ? old.slice(0, old.length - old.trimStart().length) : " ";
  const after = old?.trim() ? old.slice(old.trimEnd().length) : isLast ? "" : " ";
  const text = before + escapeCell(value);
  cells[column] = after.length > 1 && !isLast ? pad(`${text} `, displayWidth(old!)) : text + after;
  return line.lead + cells.join("|") + line.trail;
}

/** A new line for the table that has this delimiter row, in the style of its row `model`. */
export function newTableLine(
  values: readonly string[],
  { model, delimiter }: { model: TableLine; delimiter: TableLine | undefined },
): string {
  const widths = model.cells.map(displayWidth);
  // `|---|` fits a short header by chance; a formatter pads the cells or spaces the hyphens.
  const isPadded = [...model.cells, ...delimiter?.cells ?? []].some((cell) => /[ -] $/.test(cell));
  const isAligned = isPadded &&
    widths.slice(0, -1).every((width, column) => width === delimiter?.cells[column]?.length);
  const columns = Math.max(values.length, delimiter?.cells.length ?? 0);
  const cells = Array.from({ length: columns }, (_, column) => {
    const cell = `${column === 0 && !model.lead ? "" : " "}${escapeCell(values[column] ?? "")} `;
    return isAligned ? pad(cell, widths[column] ?? 0) : cell;
  });
  return (model.lead + cells.join("|") + model.trail).trimEnd();
}

/** The lines of a table as Prettier and `deno fmt` pad them. The second is its delimiter row. */
export function paddedTable(texts: readonly string[]): string[] {
  const rows = texts.map((text) => splitTableLine(text)?.cells.map((cell) => cell.trim()) ?? []);
  const marks = rows[1] ?? [];
  const widths = marks.map((_, column) =>
    rows.reduce(
      (most, row) => row === marks ? most : Math.max(most, displayWidth(row[column] ?? "")),
      3,
    )
  );
  return rows.map((row) => {
    const cells = row.map((cell, column) => {
      const [mark = "", width = 0] = [marks[column], widths[column]];
      if (row === marks) return mark[0] + "-".repeat(width - 2) + mark.at(-1);
      const spare = Math.max(0, width - displayWidth(cell));
      const before = !mark.endsWith(":") ? 0 : mark.startsWith(":") ? Math.floor(spare / 2) : spare;
      return pad(" ".repeat(before) + cell, width);
    });
    return `| ${cells.join(" | ")} |`;
  });
}

function escapeCell(value: string): string {
  return escapeInline(value, /\\(?=\|)/g).replaceAll("|", "\\|");
}

function pad(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - displayWidth(text)));
}
