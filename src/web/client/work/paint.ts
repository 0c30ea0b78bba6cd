/** Gives the lines of a diff their syntax colours, and marks the words that have changed. */
import { diffWordsWithSpace } from "diff";
import { common, createLowlight } from "lowlight";
import type { Row } from "./patches.ts";

/** A run of text in one look. `kind` is the highlighter's class. */
export interface Span {
  text: string;
  kind?: string;
  isChanged?: boolean;
}

export interface PaintRequest {
  path: string;
  rows: readonly Row[];
}

type Nodes = ReturnType<typeof lowlight.highlight>["children"];

/** Lines that have less in common were replaced, and marks in them would only distract. */
const LEAST_SHARED = 0.4;
const MOST_WORD_EDITS = 100;

const lowlight = createLowlight(common);

/** The spans of each row. */
export function paint({ path, rows }: PaintRequest): Span[][] {
  const painted = new Map<Row, Span[]>();
  const language = path.split(/[./]/).at(-1)!.toLowerCase();
  for (const side of lowlight.registered(language) ? hunksOf(rows).flatMap(sidesOf) : []) {
    const { children } = lowlight.highlight(language, side.map(({ text }) => text).join("\n"));
    linesOf(spansOf(children)).forEach((spans, at) => painted.set(side[at]!, spans));
  }
  const spansFor = (row: Row) => painted.get(row) ?? [{ text: row.text }];
  for (const [old, fresh] of replacements(rows)) {
    const words = diffWordsWithSpace(old.text, fresh.text, { maxEditLength: MOST_WORD_EDITS }) ??
      [];
    const shared = words.filter(({ added, removed }) => !added && !removed)
      .map(({ value }) => value.trim()).join("").length;
    if (shared < LEAST_SHARED * Math.min(old.text.trim().length, fresh.text.trim().length)) {
      continue;
    }
    painted.set(old, marked(spansFor(old), words.filter(({ added }) => !added)));
    painted.set(fresh, marked(spansFor(fresh), words.filter(({ removed }) => !removed)));
  }
  return rows.map(spansFor);
}

function hunksOf(rows: readonly Row[]): Row[][] {
  let number = 0;
  return [...Map.groupBy(rows, ({ sign }) => sign === "@" ? ++number : number).values()];
}

/** Each side is read as one text, since a comment or a string may span lines. */
function sidesOf(hunk: readonly Row[]): Row[][] {
  return [hunk.filter(({ before }) => before), hunk.filter(({ after }) => after)]
    .filter((side) => side.length > 0);
}

function spansOf(nodes: Nodes, kind?: string): Span[] {
  return nodes.flatMap((node) => {
    if (node.type === "text") return { text: node.value, kind };
    if (node.type !== "element") return [];
    return spansOf(node.children, (node.properties.className as string[])[0]);
  });
}

function linesOf(spans: readonly Span[]): Span[][] {
  const lines: Span[][] = [[]];
  for (const { text, kind } of spans) {
    const [first, ...others] = text.split("\n").map((text) => ({ text, kind }));
    lines.at(-1)!.push(first!);
    lines.push(...others.map((span) => [span]));
  }
  return lines;
}

/** Pairs each removed line with the added one at the same place in its block. */
function replacements(rows: readonly Row[]): [Row, Row][] {
  const pairs: [Row, Row][] = [];
  let removed: Row[] = [];
  for (const row of rows) {
    if (row.sign === "-") removed.push(row);
    else if (row.sign === "+" && removed.length > 0) pairs.push([removed.shift()!, row]);
    else if (row.sign !== "\\") removed = [];
  }
  return pairs;
}

/** Cuts the spans where the words begin and end. Both spell the same line. */
function marked(
  spans: readonly Span[],
  words: readonly { value: string; added: boolean; removed: boolean }[],
): Span[] {
  const rest = [...spans];
  return words.flatMap(({ value, added, removed }) => {
    const pieces: Span[] = [];
    for (let length = value.length; length > 0 && rest.length > 0;) {
      const { text, kind } = rest.shift()!;
      pieces.push({ text: text.slice(0, length), kind, isChanged: added || removed });
      if (text.length > length) rest.unshift({ text: text.slice(length), kind });
      length -= text.length;
    }
    return pieces;
  });
}
