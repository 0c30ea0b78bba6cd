/** The three versions of a merge, and what merging them gives. */
import { diff3Merge } from "node-diff3";
import type { Line } from "../../markdown/lines.ts";

export const SIDES = ["ours", "theirs"] as const;
export type Side = typeof SIDES[number];

export interface Three<T> {
  base: T;
  ours: T;
  theirs: T;
}

/** Lines that a person must choose between. */
export interface Conflict {
  ours: readonly Line[];
  theirs: readonly Line[];
  /** What stood there before, if anything. */
  base?: readonly Line[];
  /** Shown on the closing marker. */
  reason?: string;
}

export type Chunk = Line | Conflict;

export function otherSide(side: Side): Side {
  return side === "ours" ? "theirs" : "ours";
}

export function mapThree<T, U>(
  { base, ours, theirs }: Three<T>,
  map: (value: T, version: keyof Three<T>) => U,
): Three<U> {
  return { base: map(base, "base"), ours: map(ours, "ours"), theirs: map(theirs, "theirs") };
}

export function allThree<T>({ base, ours, theirs }: Three<T>): T[] {
  return [base, ours, theirs];
}

/** The side whose value stands; `undefined` if they changed it in two ways. */
export function winner<T>({ base, ours, theirs }: Three<T>): Side | undefined {
  return ours === theirs || theirs === base ? "ours" : ours === base ? "theirs" : undefined;
}

/** The value that stands. In a clash, ours. */
export function prevailing<T>(values: Three<T>): T {
  return values[winner(values) ?? "ours"];
}

/** Merges values part by part. Gives `undefined` if one part was changed in two ways. */
export function mergeParts(parts: Three<readonly string[]>): string[] | undefined {
  if (allThree(parts).some(({ length }) => length !== parts.base.length)) return undefined;
  const columns = parts.base.map((_, index) => mapThree(parts, (values) => values[index]!));
  return columns.every(winner) ? columns.map(prevailing) : undefined;
}

export function isConflict(chunk: Chunk): chunk is Conflict {
  return "ours" in chunk;
}

/** Merges line by line, as git would. With `keepsInserts`, lines added at one place all stay. */
export function mergeLines(lines: Three<readonly Line[]>, { keepsInserts = false } = {}): Chunk[] {
  const byText = new Map(
    [lines.base, lines.theirs, lines.ours].flat().map((line) => [line.text, line]),
  );
  const linesOf = (texts: string[]) => texts.map((text) => byText.get(text)!);
  const { base, ours, theirs } = mapThree(lines, (version) => version.map(({ text }) => text));
  return diff3Merge(ours, base, theirs).flatMap(({ ok, conflict }): Chunk[] => {
    if (!conflict) return linesOf(ok!);
    return keepsInserts && conflict.o.length === 0
      ? linesOf(conflict.a.concat(conflict.b))
      : [{ ours: linesOf(conflict.a), theirs: linesOf(conflict.b), base: linesOf(conflict.o) }];
  });
}
