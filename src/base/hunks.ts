/** Applies a diff's hunks to lines. */

/** Lines that take the place of others. */
export interface Hunk {
  /** The index of the first line that goes, or before which the new ones come. */
  start: number;
  removed: number;
  added: string[];
}

/** The lines from `from` up to `to`, with the hunks applied. These lie in order within that range. */
export function applyHunks(
  lines: readonly string[],
  hunks: readonly Hunk[],
  { from = 0, to = lines.length } = {},
): string[] {
  const parts: string[][] = [];
  for (const { start, removed, added } of hunks) {
    parts.push(lines.slice(from, start), added);
    from = start + removed;
  }
  parts.push(lines.slice(from, to));
  // `flat` is many times slower, but takes more parts than a call can have arguments.
  return parts.length < 1000 ? ([] as string[]).concat(...parts) : parts.flat();
}
