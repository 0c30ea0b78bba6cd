import { diffArrays } from "diff";
import { type Edit, type FileChange, sharedEnds, splitKeepingEnds } from "./edit.ts";
import { BYTE_ORDER_MARK } from "./outline.ts";
import { countWhile } from "./source.ts";

/** A diff costs the square of its size, so a larger one counts as one edit. */
const LARGEST_DIFF_LINES = 3000;
/** How many lines an edit is moved, at most, to get it out of another's way. */
const LONGEST_SLIDE = 12;

interface RebasedEdits {
  /** The edits that still apply, with offsets into the newer text. */
  edits: Edit[];
  /** The edits whose lines the newer text has changed, as they were given. */
  overlapping: Edit[];
}

/** Carries edits made for one text over to a later version of it. */
export function rebaseEdits(
  edits: readonly Edit[],
  { from, onto }: { from: string; onto: string },
): RebasedEdits {
  const theirs = editsBetween(from, onto);
  const shifts = [0];
  for (const { start, end, text } of theirs) {
    shifts.push(shifts.at(-1)! + text.length - end + start);
  }

  const carried = (edit: Edit): Edit | undefined => {
    const next = countPassed(theirs, edit.start);
    if (next < theirs.length && theirs[next]!.start < edit.end) return undefined;
    const start = edit.start + shifts[goesFirst(edit, theirs[next - 1]) ? next - 1 : next]!;
    const moved = { start, end: start + edit.end - edit.start, text: edit.text };
    return startsLine(onto, start) ? moved : undefined;
  };

  const result: RebasedEdits = { edits: [], overlapping: [] };
  let floor = 0;
  edits.forEach((edit, index) => {
    const ceiling = edits[index + 1]?.start ?? from.length;
    const forms = equivalents(edit, from).filter(({ start, end }) =>
      start >= floor && end <= ceiling
    );
    // Made a second time, an insertion would stand there twice.
    const isMade = forms.some((form) => isSame(form, theirs[countPassed(theirs, form.end) - 1]));
    const form = isMade ? undefined : forms.find(carried);
    if (form) result.edits.push(carried(form)!);
    else result.overlapping.push(edit);
    floor = (form ?? edit).end;
  });
  return result;
}

/** Changes that follow one another, as one change for each file that ends up different. */
export function combined(changes: readonly FileChange[]): FileChange[] {
  const spans = new Map<string, { first: FileChange; last: FileChange }>();
  for (const last of changes) {
    spans.set(last.path, { first: spans.get(last.path)?.first ?? last, last });
  }
  return [...spans.values()].flatMap(({ first, last }) => {
    const { before } = first;
    if (before === last.after) return [];
    if (first === last) return last;
    return { ...last, before, edits: editsBetween(before ?? "", last.after ?? "") };
  });
}

/** The line edits that turn `from` into `to`. */
export function editsBetween(from: string, to: string): Edit[] {
  const oldLines = splitKeepingEnds(from);
  const newLines = splitKeepingEnds(to);
  const { head, tail } = sharedEnds(oldLines, newLines);
  const [removed, added] = [oldLines, newLines].map((lines) =>
    lines.slice(head, lines.length - tail)
  ) as [string[], string[]];
  let offset = oldLines.slice(0, head).join("").length;
  const parts = diffArrays(removed, added, { maxEditLength: LARGEST_DIFF_LINES });
  if (!parts) {
    return [{ start: offset, end: offset + removed.join("").length, text: added.join("") }];
  }

  const edits: Edit[] = [];
  for (const part of parts) {
    const text = part.value.join("");
    if (part.added || part.removed) {
      if (edits.at(-1)?.end !== offset) edits.push({ start: offset, end: offset, text: "" });
      if (part.added) edits.at(-1)!.text += text;
      else edits.at(-1)!.end += text.length;
    }
    if (!part.added) offset += text.length;
  }
  return edits;
}

/**
 * The edit, and others with the same result. A block that is added or removed can take the blank
 * line above it or the one below, and a diff need not choose as the edit did.
 */
function equivalents(edit: Edit, text: string): Edit[] {
  const inserts = edit.start === edit.end;
  if (!inserts && edit.text !== "") return [edit];
  const forms = [edit];
  for (const direction of [1, -1]) {
    let { start } = edit;
    let block = inserts ? edit.text : text.slice(start, edit.end);
    for (let step = 0; step < LONGEST_SLIDE && block.endsWith("\n"); step++) {
      const line = direction > 0
        ? block.slice(0, block.indexOf("\n") + 1)
        : block.slice(block.slice(0, -1).lastIndexOf("\n") + 1);
      const twin = direction > 0 ? start + (inserts ? 0 : block.length) : start - line.length;
      if (twin < 0 || !startsLine(text, twin) || !text.startsWith(line, twin)) break;
      start += direction * line.length;
      block = direction > 0 ? block.slice(line.length) + line : line + block.slice(0, -line.length);
      forms.push({
        start,
        end: inserts ? start : start + block.length,
        text: inserts ? block : "",
      });
    }
  }
  return forms;
}

/** Of two insertions at one place the older goes first, unless the newer continues a paragraph. */
function goesFirst(edit: Edit, newer: Edit | undefined): boolean {
  const opensParagraph = ({ text }: Edit) => /^[\r\n]/.test(text);
  return newer?.start === edit.end && opensParagraph(edit) === opensParagraph(newer);
}

/** How many of the sorted edits end at or before the offset. */
function countPassed(edits: readonly Edit[], offset: number): number {
  return countWhile(edits, ({ end }) => end <= offset);
}

function startsLine(text: string, offset: number): boolean {
  if (text.startsWith("\r\n", offset - 1) && offset > 0) return false;
  return offset === 0 || `\r\n${BYTE_ORDER_MARK}`.includes(text[offset - 1]!);
}

function isSame(edit: Edit, other: Edit | undefined): boolean {
  return edit.start === other?.start && edit.end === other.end && edit.text === other.text;
}
