import { endOfText, headingText, type Line } from "../../markdown/lines.ts";
import { cellText, isDelimiterRow, splitTableLine } from "../../markdown/table.ts";
import {
  either,
  readStepStatus,
  STATUS_ICONS,
  type StatusIcon,
  type StepStatus,
  WORDS,
} from "../format/vocabulary.ts";
import type { Unit } from "../item/item.ts";
import { type Phase, readPhase } from "./phase.ts";

/** A row of the progress table. */
export interface Row extends Unit {
  readonly step: string;
  readonly name: string;
  readonly status: StepStatus;
  /** The status as written; absent if the cell is missing or empty. */
  readonly statusCell: string | undefined;
}

/** `PROGRESS.md` or one of its archive files. */
export interface Progress {
  readonly rows: Row[];
  readonly phases: Phase[];
  tableHeading: Line | undefined;
  phasesHeading: Line | undefined;
  /** The row of hyphens below the table's header. */
  delimiter: Line | undefined;
  /** Lines of other tables that start with a step number. */
  readonly outsideRows: Row[];
}

const TABLE_HEADING = new RegExp(`^[^A-Za-z]{0,8}${either(WORDS.table)}`, "i");
const PHASES_HEADING = new RegExp(either(WORDS.phases).replaceAll(" ", "\\s"), "i");

export function readProgress(lines: readonly Line[]): Progress {
  const progress: Progress = {
    rows: [],
    phases: [],
    tableHeading: undefined,
    phasesHeading: undefined,
    delimiter: undefined,
    outsideRows: [],
  };
  let inTable = false;
  let phaseStart: number | undefined;
  /** Whether the line above belongs to a table, so that this one needs no outer pipes. */
  let afterRow = false;
  const closePhase = (before: number) => {
    if (phaseStart === undefined) return;
    const block = lines.slice(phaseStart, endOfText(lines, phaseStart, before));
    progress.phases.push(readPhase({ block, line: phaseStart + 1 }));
    phaseStart = undefined;
  };

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!;
    const { kind, text } = line;
    if (kind === "h2" || kind === "h3" || kind === "rule") {
      closePhase(index);
      if (kind === "h3") phaseStart = index;
      inTable = kind === "h2" && TABLE_HEADING.test(headingText(line));
      if (inTable) progress.tableHeading ??= line;
      if (kind === "h2" && PHASES_HEADING.test(text)) progress.phasesHeading ??= line;
    }
    if (kind !== "text" || !text.includes("|")) {
      afterRow = false;
    } else if (isDelimiterRow(text)) {
      if (inTable && progress.rows.length === 0) progress.delimiter = line;
      afterRow = true;
    } else {
      const row = readRow({ block: [line], line: index + 1 });
      const isNumbered = row !== undefined && isStepNumber(row.step);
      const isPiped = text.trimStart()[0] === "|";
      afterRow &&= text[0] !== ">";
      if (!row || !(isPiped || isNumbered || afterRow)) continue;
      if (inTable && (isNumbered || !isHeader(row, lines[index + 1]))) progress.rows.push(row);
      else if (isNumbered && isPiped) progress.outsideRows.push(row);
    }
  }
  closePhase(lines.length);
  return progress;
}

export function readRow({ block, line }: Unit): Row | undefined {
  const cells = splitTableLine(block[0]!.text)?.cells;
  if (!cells || cells.length < 2 || cells.every((cell) => cell.trim() === "")) return undefined;
  const statusCell = cellText(cells[2]) || undefined;
  const status = readStatusCell(statusCell ?? "") ?? "unknown";
  const step = cellText(cells[0]).replace(/^\*\*([\d.]+)\*\*$/, "$1");
  return { block, line, step, name: cellText(cells[1]), status, statusCell };
}

/** The status in a later cell than the third, where a stray pipe or another column has put it. */
export function displacedStatus(row: Row): StatusIcon | undefined {
  if (row.status !== "unknown") return undefined;
  return splitTableLine(row.block[0]!.text)!.cells.slice(3)
    .map((cell) => readStatusCell(cellText(cell))).find(Boolean);
}

/** `N` or `N.M`. */
export function isStepNumber(step: string): boolean {
  return /^\d+(?:\.\d+)?$/.test(step);
}

/** The N of a step that starts `N.`. */
export function phaseOfStep(step: string): string | undefined {
  return /^(\d+)\./.exec(step)?.[1];
}

/** Reads an icon, a word, or one icon with text that does not contradict it. */
function readStatusCell(cell: string): StatusIcon | undefined {
  const plain = readStepStatus(cell) ?? readStepStatus(cell.replace(/[*`]/g, ""));
  if (plain) return plain;
  const [icon, ...others] = STATUS_ICONS.filter((known) => cell.includes(known));
  if (!icon || others.length > 0) return undefined;
  return (readStepStatus(cell.replace(icon, "")) ?? icon) === icon ? icon : undefined;
}

function isHeader(row: Row, next: Line | undefined): boolean {
  return row.status === "unknown" &&
    (isDelimiterRow(next?.text ?? "") || [row.step, row.name].some((c) => /^(#|step)$/i.test(c)));
}

/** How many of these steps are finished. */
export function countSteps(rows: readonly Pick<Row, "status">[]): { done: number; total: number } {
  return { done: rows.filter(({ status }) => status === "✅").length, total: rows.length };
}
