/** Writes merged lines and conflicts as a file in the style of its versions. */
import { commonLineEnd } from "../../markdown/draft.ts";
import type { Line } from "../../markdown/lines.ts";
import { BYTE_ORDER_MARK } from "../../markdown/outline.ts";
import { PlanFile } from "../plan.ts";
import {
  type Chunk,
  isConflict,
  mapThree,
  mergeLines,
  prevailing,
  type Three,
} from "./three_way.ts";

export interface MergedText {
  text: string;
  /** How many places have conflict markers. */
  conflicts: number;
}

/** How conflicts are marked, as git's settings have it. */
export interface MarkerStyle {
  size: number;
  showsBase: boolean;
}

export function writeChunks(
  chunks: readonly Chunk[],
  files: Three<PlanFile>,
  { size, showsBase }: MarkerStyle = { size: 7, showsBase: false },
): MergedText {
  const ends = mapThree(files, ({ text }) => commonLineEnd(text));
  const lineEnd = prevailing(ends) ?? "\n";
  // Where a side has converted the file, the other side's lines follow.
  const isConverted = ends.ours !== ends.theirs;
  const write = (lines: readonly Line[]) =>
    lines.map(({ text, end }) => text + (isConverted ? lineEnd : end || lineEnd)).join("");
  const marker = (sign: string, label = "") => sign.repeat(size) + label + lineEnd;
  const joined = joinConflicts(chunks);
  let text = joined.map((chunk) => {
    if (!isConflict(chunk)) return write([chunk]);
    const reason = chunk.reason ? `: ${chunk.reason}` : "";
    const base = showsBase ? marker("|", " base") + write(chunk.base ?? []) : "";
    return marker("<", " ours") + write(chunk.ours) + base + marker("=") + write(chunk.theirs) +
      marker(">", ` theirs${reason}`);
  }).join("");

  const lacksFinalEnd = prevailing(mapThree(files, ({ lines }) => lines.at(-1)?.end === ""));
  if (lacksFinalEnd) text = text.replace(/(?:\r\n?|\n)$/, "");
  const hasMark = prevailing(mapThree(files, (file) => file.text.startsWith(BYTE_ORDER_MARK)));
  return {
    text: (hasMark ? BYTE_ORDER_MARK : "") + text,
    conflicts: joined.filter(isConflict).length,
  };
}

export function mergeByLine(path: string, texts: Three<string>, markers?: MarkerStyle): MergedText {
  const files = mapThree(texts, (text) => new PlanFile(path, text));
  return writeChunks(mergeLines(mapThree(files, ({ lines }) => lines)), files, markers);
}

/** Conflicts on neighbouring lines are one to whoever settles them. */
function joinConflicts(chunks: readonly Chunk[]): Chunk[] {
  const joined: Chunk[] = [];
  for (const chunk of chunks) {
    const last = joined.at(-1);
    if (last && isConflict(last) && isConflict(chunk) && last.reason === chunk.reason) {
      joined[joined.length - 1] = {
        ...last,
        base: [...last.base ?? [], ...chunk.base ?? []],
        ours: last.ours.concat(chunk.ours),
        theirs: last.theirs.concat(chunk.theirs),
      };
    } else joined.push(chunk);
  }
  return joined;
}
