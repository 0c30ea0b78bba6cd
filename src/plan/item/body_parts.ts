/** The parts of an item's body that are lists of their own: its notes and its criteria. */
import { unescapeBlock } from "../../markdown/escape.ts";
import { type Line, scanFragment } from "../../markdown/lines.ts";
import { continuesParagraph, unwrap } from "../../markdown/wrapping.ts";
import { isNoteKey } from "./field_table.ts";
import { endOfBullet, type Field, isIndented } from "./fields.ts";
import { isBacklogStructure } from "./heading.ts";
import { readSignature } from "./signature.ts";

/** Lines of an item's block. */
export interface Place {
  index: number;
  count: number;
}

/** A `Note` field. One that was typed by hand may have neither date nor author. */
export interface Note extends Place {
  at?: string;
  author?: string;
  text: string;
  /** Absent for a plain note. */
  kind?: "question" | "answer";
}

/** A task-list line. Its place takes in only the lines that go on with its sentence. */
export interface Criterion extends Place {
  /** From 1. */
  number: number;
  text: string;
  done: boolean;
}

export const TASK_LINE = /^([ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]+\[)([ xX\u00A0])\][ \t]+(?=\S)/;
const CODE_INDENT = /^(?: {4}| {0,3}\t)/;
const LIST_MARKER = /^\s*(?:[-*+]|\d{1,9}[.)])(?:\s|$)/;

export function readNotes(block: readonly Line[], fields: readonly Field[]): Note[] {
  return fields.filter(({ key }) => isNoteKey(key)).map(({ key, index, opening }) => {
    const end = endOfBullet(block, index);
    const first = block[index]!.text.slice(opening.length).trimEnd();
    const below = block.slice(index + 1, end).map(({ text }) => text.replace(/^(?: {1,2}|\t)/, ""));
    const more = unescapeBlock(scanFragment(below, ""), isBacklogStructure);
    const { signature, rest } = readSignature(more ? `${first}\n${more}` : first);
    const text = rest.replace(/^\n+/, "");
    const note = { index, count: end - index, at: signature?.at, author: signature?.by, text };
    return key === "question" || key === "answer" ? { ...note, kind: key } : note;
  });
}

/** A task list within a note is part of what someone said, and no criterion. */
export function readCriteria(block: readonly Line[], notes: readonly Place[]): Criterion[] {
  const noteLengths = new Map(notes.map(({ index, count }) => [index, count]));
  const criteria: Criterion[] = [];
  let code: Set<number> | undefined;
  for (let index = 1; index < block.length; index += noteLengths.get(index) ?? 1) {
    const line = block[index]!;
    const opened = line.kind === "text" ? TASK_LINE.exec(line.text) : null;
    if (!opened) continue;
    if (CODE_INDENT.test(line.text) && (code ??= indentedCode(block)).has(index)) continue;
    let { text, count } = unwrap(block, index);
    while (isIndented(block[index + count]) && continuesParagraph(block[index + count])) {
      text += ` ${block[index + count++]!.text.trim()}`;
    }
    criteria.push({
      index,
      count,
      number: criteria.length + 1,
      text: text.slice(opened[0].length),
      done: opened[2]!.toLowerCase() === "x",
    });
  }
  return criteria;
}

/** The lines that are code by their indent alone: below a blank line, and outside any list. */
function indentedCode(block: readonly Line[]): Set<number> {
  const code = new Set<number>();
  let isInList = false;
  for (const [index, line] of block.entries()) {
    if (line.kind === "blank") continue;
    const isApart = block[index - 1]?.kind === "blank" || code.has(index - 1);
    if (isApart && !isInList && CODE_INDENT.test(line.text)) code.add(index);
    else if (LIST_MARKER.test(line.text)) isInList = true;
    else if (isApart && !isIndented(line)) isInList = false;
  }
  return code;
}
