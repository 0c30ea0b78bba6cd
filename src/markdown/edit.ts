/** Replaces `start` up to `end` of a text by `text`. Both ends lie at the start of a line. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** A change to one file. Preview, write and undo all work from this value. */
export interface FileChange {
  /** Relative to the project root, with forward slashes. */
  path: string;
  description: string;
  /** Absent when the change creates the file. */
  before: string | undefined;
  /** Absent when the change deletes the file. */
  after: string | undefined;
  /** Sorted, not overlapping, with offsets into `before`. */
  edits: Edit[];
}

export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = "";
  let done = 0;
  for (const edit of edits) {
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

/** Whether `applyEdits` would give `result`, told without making a copy of either text. */
export function editsGive(text: string, edits: readonly Edit[], result: string): boolean {
  let [done, at] = [0, 0];
  const comesNext = (piece: string) => result.slice(at, at += piece.length) === piece;
  for (const edit of edits) {
    if (!comesNext(text.slice(done, edit.start)) || !comesNext(edit.text)) return false;
    done = edit.end;
  }
  return comesNext(text.slice(done)) && at === result.length;
}

/** The edits that lead back from `applyEdits(text, edits)` to `text`. */
export function invertEdits(text: string, edits: readonly Edit[]): Edit[] {
  let shift = 0;
  return edits.map((edit) => {
    const start = edit.start + shift;
    shift += edit.text.length - (edit.end - edit.start);
    return { start, end: start + edit.text.length, text: text.slice(edit.start, edit.end) };
  });
}

/** Splits a text into lines that keep their line ends. */
export function splitKeepingEnds(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

/** How many elements two lists share at their start, and how many of the rest at their end. */
export function sharedEnds<T>(a: readonly T[], b: readonly T[]): { head: number; tail: number } {
  const most = Math.min(a.length, b.length);
  let head = 0;
  while (head < most && a[head] === b[head]) head++;
  let tail = 0;
  while (tail < most - head && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return { head, tail };
}

/** The change between two versions of a file, as one edit around the lines that differ. */
export function changeBetween(file: Omit<FileChange, "edits">): FileChange {
  const before = file.before ?? "";
  const oldLines = splitKeepingEnds(before);
  const newLines = splitKeepingEnds(file.after ?? "");
  const { head, tail } = sharedEnds(oldLines, newLines);
  const start = oldLines.slice(0, head).join("").length;
  const end = start + oldLines.slice(head, oldLines.length - tail).join("").length;
  const text = newLines.slice(head, newLines.length - tail).join("");
  return { ...file, edits: start === end && text === "" ? [] : [{ start, end, text }] };
}

/** The changes that lead from one set of texts to another, each by path. */
export function changesBetween(
  before: ReadonlyMap<string, string>,
  after: ReadonlyMap<string, string>,
  description = "",
): FileChange[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) =>
      changeBetween({ path, description, before: before.get(path), after: after.get(path) })
    );
}
