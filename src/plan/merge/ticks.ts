/** The box of a task-list line merges apart from its words. */
import { counter } from "../../base/groups.ts";
import type { Line } from "../../markdown/lines.ts";
import {
  type Chunk,
  isConflict,
  mapThree,
  mergeLines,
  prevailing,
  type Three,
} from "./three_way.ts";

const TICK = /^([ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]+)\[[xX]\]/gm;

export function withoutTicks(text: string): string {
  return text.replace(TICK, "$1[ ]");
}

/** Merges lines whose boxes were ticked or cleared. Gives nothing if that leaves a clash. */
export function mergeTicked(lines: Three<readonly Line[]>): Chunk[] | undefined {
  const clear = (line: Line) => ({ ...line, text: withoutTicks(line.text) });
  const chunks = mergeLines(mapThree(lines, (all) => all.map(clear)), { keepsInserts: true });
  if (chunks.some(isConflict)) return undefined;
  const versions = mapThree(lines, byWords);
  const merged = byWords(chunks as Line[]);
  const textsOf = (key: string) => mapThree(versions, (all) => all.get(key)?.text);
  // A tick on a line that the other side has reworded or deleted must not just vanish.
  const losesTick = [...versions.base.keys()].some((key) => {
    const { base, ours = base, theirs = base } = textsOf(key);
    return !merged.has(key) && (ours !== base || theirs !== base);
  });
  if (losesTick) return undefined;
  return Array.from(merged, ([key, line]) => ({
    ...line,
    text: prevailing(textsOf(key)) ?? textsOf(key).theirs ?? line.text,
  }));
}

/** Each line by its text without a tick, and by how often that came before. */
function byWords(lines: readonly Line[]): Map<string, Line> {
  const count = counter<string>();
  return new Map(lines.map((line) => {
    const words = withoutTicks(line.text);
    return [`${count(words)} ${words}`, line];
  }));
}
