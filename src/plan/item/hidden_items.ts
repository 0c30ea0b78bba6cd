/** Tells an example in a fence or comment from items that a forgotten closer has swallowed. */
import { type Mark, opensHiddenText } from "../../markdown/outline.ts";
import type { Source } from "../../markdown/source.ts";
import { readItemHeading } from "./heading.ts";

/** The offsets of the item headings that seem to be hidden by mistake. */
export function swallowedHeadings({ outline, text }: Source): number[] {
  // One closer too few pairs the fences wrongly, and leaves the last one open.
  const lastUnclosed = outline.findLast(({ kind, start }) =>
    kind === "unclosed" && !text.slice(start, start + 7).includes("<!--")
  );
  const isBeforeUnclosed = ({ start }: Mark) => start < (lastUnclosed?.start ?? 0);
  return outline.filter(({ kind }) => kind === "hidden").flatMap((mark) => {
    const hidden = text.slice(mark.start, mark.end);
    const headings = [...hidden.matchAll(/(?<=[\r\n])###[^\r\n]*/g)]
      .filter(([line]) => readItemHeading(line));
    const marker = /^[^\r\n]*?(`{3,}|~{3,}|<!--)/.exec(hidden)?.[1];
    if (headings.length === 0 || !marker) return [];
    const lines = hidden.slice(headings[0]!.index).split(/\r\n?|\n/);
    const isSuspect = lines.some((line) => opensAnother(marker, line)) ||
      // An arrow in the middle of a line was hardly meant to end a comment.
      (marker === "<!--" ? !lines.at(-1)!.trimEnd().endsWith("-->") : isBeforeUnclosed(mark));
    return isSuspect ? headings.map(({ index }) => mark.start + index) : [];
  });
}

/** Whether a line within hidden text was meant to open a fence or comment of its own. */
function opensAnother(marker: string, line: string): boolean {
  const bare = line.trim();
  return opensHiddenText(line) && bare.startsWith(marker) &&
    (marker === "<!--" || /[^`~]/.test(bare));
}
