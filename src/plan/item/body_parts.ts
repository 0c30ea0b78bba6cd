/** The parts of an item's body that are lists of their own: its notes and its criteria. */
import { unescapeBlock } from "../../markdown/escape.ts";
import { type Line, scanFragment } from "../../markdown/lines.ts";
import { unwrap } from "../../markdown/wrapping.ts";
import { endOfBullet, type Field } from "./fields.ts";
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
}

/** A task-list line. Its place takes in only the lines that were wrapped off it. */
export interface Criterion extends Place {
  /** From 1. */
  number: number;
  text: string;
  done: boolean;
}

export const TASK_LINE = /^([ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]+\[)([ xX\u00A0])\][ \t]+(?=\S)/;

export function readNotes(block: readonly Line[], fields: readonly Field[]): Note[] {
  return fields.filter(({ key }) => key === "note").map(({ index, opening }) => {
    const end = endOfBullet(block, index);
    const first = block[index]!.text.slice(opening.length).trimEnd();
    const below = block.slice(index + 1, end).map(({ text }) => text.replace(/^(?: {1,2}|\t)/, ""));
    const more = unescapeBlock(scanFragment(below, ""), isBacklogStructure);
    const { signature, rest } = readSignature(more ? `${first}\n${more}` : first);
    const text = rest.replace(/^\n+/, "");
    return { index, count: end - index, at: signature?.at, author: signature?.by, text };
  });
}

/** A task list within a note is part of what someone said, and no criterion. */
export function readCriteria(block: readonly Line[], notes: readonly Place[]): Criterion[] {
  const noteLengths = new Map(notes.map(({ index, count }) => [index, count]));
  const criteria: Criterion[] = [];
  for (let index = 1; index < block.length; index += noteLengths.get(index) ?? 1) {
    const line = block[index]!;
    const opened = line.kind === "text" ? TASK_LINE.exec(line.text) : null;
    if (!opened) continue;
    const { text, count } = unwrap(block, index);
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
