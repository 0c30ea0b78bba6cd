/** Cuts a plan's file into the pieces that a merge keeps, drops or moves as a whole. */
import { counter } from "../../base/groups.ts";
import { headingText, joinLines, type Line } from "../../markdown/lines.ts";
import { BULLET, continuesParagraph } from "../../markdown/wrapping.ts";
import { BACKLOG, holdsItems, PROGRESS } from "../format/paths.ts";
import { fold, PRIORITY_ICONS } from "../format/vocabulary.ts";
import { INDEX_HEADING } from "../item/backlog.ts";
import { CLAIM_KEYS, type FieldKey, fieldRow } from "../item/field_table.ts";
import { isIndented } from "../item/fields.ts";
import type { Item, Unit } from "../item/item.ts";
import type { PlanFile } from "../plan.ts";
import type { Phase } from "../progress/phase.ts";
import { isStepNumber } from "../progress/progress.ts";

type PieceKind =
  | "heading"
  | "rule"
  | "item"
  | "phase"
  | "entry"
  | "row"
  | "placeholder"
  | "bullet"
  | "text";

export interface Piece {
  kind: PieceKind;
  /** What it is known by in every version. One without is recognised by its text and place. */
  key?: string;
  /** Without a key, it counts as an edit only of a piece with the same label. */
  label?: string;
  /** The field of an item that it is. */
  field?: FieldKey;
  /** The blank lines above it; in an archive, also the rule that parts it from the block above. */
  gap: readonly Line[];
  lines: readonly Line[];
}

/** An H2 and what follows it, or what precedes the first. */
interface Chapter {
  key: string;
  pieces: Piece[];
}

export interface Outline {
  chapters: Chapter[];
  /** The blank lines at the end. */
  trail: readonly Line[];
}

/** What a reader knows of the piece that starts at a line. */
type Known = Pick<Piece, "kind" | "key" | "label" | "field"> & { length?: number };

const LABEL = /^(?:[-*+]\s+)?(\*\*|__)([^*]{1,120}?)(?::\1|\1 ?:)/;

export function outlineOf(file: PlanFile): Outline {
  const { pieces, trail } = cut(file.lines, knownUnits(file));
  const isArchive = file.path !== BACKLOG && file.path !== PROGRESS;
  const chapters: Chapter[] = [{ key: "", pieces: [] }];
  const count = counter<string>();
  for (const piece of pieces) {
    const [first] = piece.lines;
    if (first!.kind === "h2") {
      const name = chapterName(first!);
      chapters.push({ key: `${name} ${count(name)}`, pieces: [] });
      piece.key = "heading";
    }
    const siblings = chapters.at(-1)!.pieces;
    if (isArchive && isBlock(piece) && siblings.at(-1)?.kind === "rule") {
      const rule = siblings.pop()!;
      piece.gap = [...rule.gap, ...rule.lines, ...piece.gap];
    }
    siblings.push(piece);
  }
  return { chapters, trail };
}

/** An item's heading, fields, bullets and paragraphs. */
export function itemPieces(item: Item): Piece[] {
  const known = new Map<number, Known>([[0, { kind: "heading", key: "heading", length: 1 }]]);
  for (const { key, index } of item.fields) {
    if (!key) continue;
    const identity = fieldRow(key).keepsBoth ? { label: key } : { key };
    known.set(index, { kind: "bullet", field: key, ...identity });
  }
  return cut(item.block, known).pieces;
}

/** A phase's heading, fields, scope entries and paragraphs. */
export function phasePieces(phase: Phase): Piece[] {
  const known = new Map<number, Known>([[0, { kind: "heading", key: "heading", length: 1 }]]);
  for (const { label, index } of phase.scope) {
    if (isStepNumber(label)) known.set(index, { kind: "bullet", key: stepKey(label) });
  }
  return cut(phase.block, known).pieces;
}

export function itemKey({ id }: Pick<Item, "id">): string {
  return `item ${id}`;
}

export function stepKey(step: string): string {
  return `step ${step}`;
}

export function phaseKey({ number, name }: Phase): string {
  return `phase ${number ?? name}`;
}

/** Whether it is an item or a phase, which can move from one chapter to another. */
export function isBlock({ kind }: Piece): boolean {
  return kind === "item" || kind === "phase";
}

/** Whether it is one of the fields that a claim sets. */
export function tellsWhoWorks({ field }: Piece): boolean {
  return field === "status" || field === "assignee" || CLAIM_KEYS.includes(field!);
}

export function textOf(piece: Piece | undefined): string | undefined {
  return piece && joinLines(piece.lines);
}

function chapterName(heading: Line): string {
  if (INDEX_HEADING.test(heading.text)) return "index";
  const name = fold(headingText(heading));
  return PRIORITY_ICONS.find((icon) => name.startsWith(icon)) ?? name;
}

function knownUnits(file: PlanFile): Map<number, Known> {
  const known = new Map<number, Known>();
  const add = ({ line, block }: Unit, facts: Known) =>
    known.set(line - 1, { ...facts, length: block.length });
  if (holdsItems(file.path)) {
    const { items, entries, sections } = file.backlog;
    for (const entry of entries.toReversed()) {
      add(entry, { kind: "entry", key: `entry ${entry.id}` });
    }
    for (const item of items) add(item, { kind: "item", key: itemKey(item) });
    for (const line of sections.flatMap(({ placeholders }) => placeholders)) {
      add(line, { kind: "placeholder", key: "placeholder" });
    }
  } else {
    for (const row of file.progress.rows) {
      const identity = /^\d/.test(row.step) ? { key: stepKey(row.step) } : { label: row.name };
      add(row, { kind: "row", ...identity });
    }
    for (const phase of file.progress.phases) add(phase, { kind: "phase", key: phaseKey(phase) });
  }
  return known;
}

function cut(
  lines: readonly Line[],
  known: ReadonlyMap<number, Known>,
): { pieces: Piece[]; trail: readonly Line[] } {
  const pieces: Piece[] = [];
  let done = 0;
  for (let start = 0; start < lines.length; start++) {
    if (lines[start]!.kind === "blank") continue;
    const { length, ...facts } = known.get(start) ?? describe(lines[start]!);
    const end = length === undefined ? endOfPiece(lines, start, known) : start + length;
    pieces.push({ ...facts, gap: lines.slice(done, start), lines: lines.slice(start, end) });
    done = end;
    start = end - 1;
  }
  return { pieces, trail: lines.slice(done) };
}

function describe({ kind, text }: Line): Known {
  if (kind === "rule") return { kind, length: 1 };
  if (kind === "h1" || kind === "h2" || kind === "h3") return { kind: "heading", length: 1 };
  if (kind === "text" && text.trimStart()[0] === "|") return { kind: "row", length: 1 };
  const label = LABEL.exec(text)?.[2];
  return { kind: BULLET.test(text) ? "bullet" : "text", label: label && fold(label) };
}

/** A piece takes in its wrapped lines, all that is indented below it, and a fence to its end. */
function endOfPiece(
  lines: readonly Line[],
  start: number,
  known: ReadonlyMap<number, Known>,
): number {
  let end = start + 1;
  for (let index = end; index < lines.length && !known.has(index); index++) {
    const line = lines[index]!;
    if (line.kind === "blank") continue;
    const above = lines[end - 1]!;
    const goesOn = line.kind === "hidden" || (line.text[0] === ">" && above.text[0] === ">") ||
      (continuesParagraph(line) && !LABEL.test(line.text));
    if (!isIndented(line) && !(index === end && goesOn)) break;
    end = index + 1;
  }
  return end;
}
