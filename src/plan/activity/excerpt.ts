/** Cuts a changed backlog file down to the items that changed, so that a long history reads fast. */
import { applyHunks, type Hunk } from "../../base/hunks.ts";

const FENCE = /^ {0,3}(?:[-*+] {1,4})?(`{3,}|~{3,})/;
const COMMENT = /^ {0,3}<!--(?!.*-->)/;

/** The whole items, or sections without items, that the hunks touch: as they were and as they are. */
export function excerptOf(
  lines: readonly string[],
  hunks: readonly Hunk[],
): { before: string; after: string } {
  const starts = blockStarts(lines);
  const ranges: { from: number; to: number; hunks: Hunk[] }[] = [];
  let next = 0;
  for (const hunk of hunks) {
    // New lines may continue the block that ends just above them.
    while (starts[next + 1]! < hunk.start) next++;
    const from = starts[next]!;
    while (starts[next + 1]! < hunk.start + hunk.removed) next++;
    const to = starts[next + 1] ?? lines.length;
    const last = ranges.at(-1);
    if (!last || last.to < from) ranges.push({ from, to, hunks: [hunk] });
    else {
      last.to = to;
      last.hunks.push(hunk);
    }
  }
  const joined = (parts: string[][]) => parts.map((part) => part.join("\n")).join("\n\n---\n\n");
  return {
    before: joined(ranges.map(({ from, to }) => lines.slice(from, to))),
    after: joined(ranges.map((range) => applyHunks(lines, range.hunks, range))),
  };
}

/** The first line, and each heading of a section or an item. Missing one only makes a longer excerpt. */
function blockStarts(lines: readonly string[]): number[] {
  const starts = [0];
  let closer: string | undefined;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!;
    if (line === "") continue;
    if (closer) {
      if (closer === "-->" ? line.includes(closer) : line.trimStart().startsWith(closer)) {
        closer = undefined;
      }
    } else if (line[0] === "#") {
      if (index > 0 && (line.startsWith("### [") || line.startsWith("## "))) starts.push(index);
    } else closer = FENCE.exec(line)?.[1] ?? (COMMENT.test(line) ? "-->" : undefined);
  }
  return starts;
}
