/** Adds and removes whole lines of a text, which keeps its line ends and byte-order mark. */
import { Draft } from "../../markdown/draft.ts";
import { applyEdits } from "../../markdown/edit.ts";
import { scanLines } from "../../markdown/lines.ts";

export function editLines(text: string, edit: (draft: Draft) => void): string {
  const draft = new Draft({ text, lines: scanLines(text) });
  edit(draft);
  return applyEdits(text, draft.edits());
}

/** Adds lines at the end, after a blank one. */
export function appendParagraph(text: string, lines: readonly string[]): string {
  return editLines(text, (draft) => draft.insertParagraph(draft.lines.length, lines));
}

/** Takes out the lines that a range touches, and the blank line that set them apart. */
export function cutParagraph(text: string, [start, end]: readonly [number, number]): string {
  return editLines(text, (draft) => {
    draft.cut(
      draft.lines.filter(({ offset, text }) => offset < end && offset + text.length >= start),
    );
  });
}
