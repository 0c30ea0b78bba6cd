/** Merges one item, phase, row, index line or paragraph that both sides changed. */
import { joinLines, type Line } from "../../markdown/lines.ts";
import { isDelimiterRow, splitTableLine } from "../../markdown/table.ts";
import { isStampedTitle, STAMP, withoutStamp } from "../format/stamp.ts";
import { either, WORDS } from "../format/vocabulary.ts";
import { joinEndings } from "../item/ending.ts";
import { readItemHeading, withMark } from "../item/heading.ts";
import { Item } from "../item/item.ts";
import { readPhase } from "../progress/phase.ts";
import { readRow } from "../progress/progress.ts";
import { matchPieces } from "./matching.ts";
import { inOrderOfTime, withOneClosing } from "./note_order.ts";
import { itemPieces, phasePieces, type Piece, tellsWhoWorks, textOf } from "./pieces.ts";
import { clash, joinSequence, type Merged, mergeSequence, resolvePiece } from "./sequence.ts";
import {
  type Chunk,
  type Conflict,
  isConflict,
  mapThree,
  mergeLines,
  mergeParts,
  type Three,
  winner,
} from "./three_way.ts";
import { mergeTicked, withoutTicks } from "./ticks.ts";

/** Without a base, both sides added it. */
export type Changed = Omit<Conflict, "reason">;

const INDEX_LINE = new RegExp(
  `^(.*\\s[—–-]{1,2}\\s)(${either(WORDS.done)}|${either(WORDS.removed)})(?: \\((.*)\\)| (in .*))?$`,
  "is",
);

export function itemOf(block: readonly Line[]): Item {
  return Item.of(block, undefined);
}

/**
 * With `contestsLinks`, a dependency or parent on which the sides differ is a conflict. With
 * `isClosed`, who worked on it is none: the side that finished first has the say.
 */
export function mergeItem(
  blocks: Changed,
  { contestsLinks = false, isClosed = false } = {},
): Chunk[] {
  const ours = itemOf(blocks.ours);
  const theirs = itemOf(blocks.theirs);
  if (!blocks.base && !isSameNewItem(ours, theirs)) {
    return conflict(blocks, "two items have this ID");
  }
  const base = blocks.base ? itemPieces(itemOf(blocks.base)) : [];
  const keyed = matchPieces({ base, ours: itemPieces(ours), theirs: itemPieces(theirs) });
  const first = (theirs.finished?.at ?? "~") < (ours.finished?.at ?? "~") ? "theirs" : "ours";
  const merged = mergeSequence(keyed, (versions, key) => {
    const { ours, theirs } = mapThree(versions, (piece) => joinLines(piece?.lines ?? []));
    const name = (versions.ours ?? versions.theirs)?.label ?? key;
    if (contestsLinks && (name === "dependsOn" || name === "parent") && ours !== theirs) {
      return clash(versions, "the links of both sides together close a cycle");
    }
    if (isClosed && tellsWhoWorks(versions.ours ?? versions.theirs ?? versions.base!)) {
      return versions[winner(mapThree(versions, textOf)) ?? first]?.lines ?? [];
    }
    return resolvePiece(versions, (both) => {
      if (key === "heading") return mergeItemHeading(linesOf(both));
      return both.ours.key ? clash(both) : mergeProse(linesOf(both));
    });
  });
  const ordered = inOrderOfTime(merged);
  const isNew = ({ key }: Merged) => !keyed.base.has(key);
  return joinSequence(isClosed ? withOneClosing(ordered, isNew) : ordered, keyed);
}

/** Whether two items that are new on two sides are one, as after a cherry-pick or a squash. */
export function isSameNewItem(one: Item, other: Item): boolean {
  return one.title === other.title && (sharesProse(one, other) ?? true);
}

/** Whether they have a paragraph in common; `undefined` if one has none. */
export function sharesProse(one: Item, other: Item): boolean | undefined {
  const prose = (item: Item) =>
    itemPieces(item).filter(({ key, field }) => !(key ?? field) || field === "location")
      .map(({ lines }) => withoutTicks(joinLines(lines)));
  const [shorter, longer] = [prose(one), prose(other)].sort((a, b) => a.length - b.length);
  const known = new Set(longer);
  return shorter!.length === 0 ? undefined : shorter!.some((text) => known.has(text));
}

/** The block as it would read with the check mark of `model`. */
export function markedLike(block: readonly Line[], model: readonly Line[]): Line[] {
  const text = withMark(block[0]!.text, itemOf(model).heading.mark);
  return block.with(0, { ...block[0]!, text });
}

export function mergePhase(blocks: Changed): Chunk[] {
  const read = (block: readonly Line[]) => readPhase({ block, line: 0 });
  const ours = read(blocks.ours);
  const theirs = read(blocks.theirs);
  if (!blocks.base && ours.title !== theirs.title) {
    return conflict(blocks, "two phases have this number");
  }
  const base = blocks.base ? phasePieces(read(blocks.base)) : [];
  const versions = { base, ours: phasePieces(ours), theirs: phasePieces(theirs) };
  for (const piece of [base, versions.ours, versions.theirs].flat()) {
    // A phase has one goal, but each side's word on its verification is worth keeping.
    if (piece.kind === "text" && !piece.label?.startsWith("verifi")) piece.key ??= piece.label;
  }
  const keyed = matchPieces(versions);
  const merged = mergeSequence(
    keyed,
    (pieces) => resolvePiece(pieces, (both) => mergeProse(linesOf(both))),
  );
  return joinSequence(merged, keyed);
}

export function mergeRow(blocks: Changed): Chunk[] {
  const { base, ours, theirs } = blocks;
  if (!base) {
    const [one, other] = [ours, theirs].map((block) => readRow({ block, line: 0 }));
    if (!one || one.name !== other?.name) return conflict(blocks, "two steps have this number");
    if (other.status === "⬜" || other.status === one.status) return [...ours];
    return one.status === "⬜" ? [...theirs] : conflict(blocks);
  }
  if (isDelimiterRow(ours[0]!.text)) return [...ours];
  const rows = mapThree({ base, ours, theirs }, ([line]) => splitTableLine(line!.text)!);
  // By content, since a formatter pads every row anew when one grows.
  const values = mapThree(rows, ({ cells }) => cells.map((cell) => cell.trim()));
  const merged = mergeParts(values);
  if (!merged) return conflict(blocks);
  const cells = merged.map((value, column) =>
    rows[value === values.ours[column] ? "ours" : "theirs"].cells[column]
  );
  return [{ ...ours[0]!, text: rows.ours.lead + cells.join("|") + rows.ours.trail }];
}

/** Makes one index line of two, for an item that both sides archived. `title` is its old one. */
export function mergeEntry(blocks: Changed, title: string | undefined): Chunk[] {
  if (blocks.base) return mergeProse(blocks);
  const ours = INDEX_LINE.exec(joinLines(blocks.ours));
  const theirs = INDEX_LINE.exec(joinLines(blocks.theirs));
  if (!ours || !theirs || ours[2] !== theirs[2] || blocks.ours.length + blocks.theirs.length > 2) {
    return conflict(blocks);
  }
  const hasOldTitle = (head: string) => head.replace(/^.*?\s[—–-]+\s|\s[—–-]+\s$/g, "") === title;
  const isOurs = ours[1] === theirs[1] || hasOldTitle(theirs[1]!);
  if (!isOurs && !hasOldTitle(ours[1]!)) return conflict(blocks);
  const note = joinEndings(ours[3] ?? ours[4] ?? "", theirs[3] ?? theirs[4] ?? "");
  const ending = note && ` (${note})`;
  return [{ ...blocks.ours[0]!, text: (isOurs ? ours : theirs)[1] + ours[2]! + ending }];
}

/** Of two stamps in a file's title, the later stands. One that a side took out stays out. */
export function mergeTitle(blocks: Changed): Chunk[] {
  const { base, ours, theirs } = blocks;
  if (!base || !isStampedTitle(base[0]!.text)) return mergeProse(blocks);
  if (![ours, theirs].every(([line]) => isStampedTitle(line!.text))) {
    const bare = (lines: readonly Line[]) => [{ ...lines[0]!, text: withoutStamp(lines[0]!.text) }];
    return mergeProse(mapThree({ base, ours, theirs }, bare));
  }
  const texts = mapThree({ base, ours, theirs }, joinLines);
  const side = winner(mapThree(texts, (text) => text.replace(STAMP, "")));
  if (!side) return conflict(blocks);
  const stamps = [texts.ours, texts.theirs].map((text) => STAMP.exec(text)?.[0] ?? "");
  const later = stamps.sort((a, b) => sortable(a) < sortable(b) ? -1 : 1)[1]!;
  return [{ ...ours[0]!, text: texts[side].replace(STAMP, later) }];
}

export function mergeProse({ base, ours, theirs }: Changed): Chunk[] {
  if (!base) {
    const [one, other] = [ours, theirs].map((lines) => withoutTicks(joinLines(lines)));
    if (one !== other) return [{ ours, theirs }];
    base = ours.map((line) => ({ ...line, text: withoutTicks(line.text) }));
  }
  const chunks = mergeLines({ base, ours, theirs }, { keepsInserts: true });
  return (chunks.some(isConflict) && mergeTicked({ base, ours, theirs })) || chunks;
}

export function linesOf(
  { base, ours, theirs }: { base: Piece | undefined; ours: Piece; theirs: Piece },
): Changed {
  return { base: base?.lines, ours: ours.lines, theirs: theirs.lines };
}

/** The check mark, the title, the icon and the suffixes each merge by themselves. */
function mergeItemHeading(blocks: Changed): Chunk[] {
  const { base, ours, theirs } = blocks;
  if (!base) return conflict(blocks);
  const parts: Three<string[]> = mapThree({ base, ours, theirs }, ([line]) => {
    const { opening, id, dash, writtenTitle, tail, suffixes } = readItemHeading(line!.text)!;
    const end = suffixes.length > 0 ? tail.slice(0, tail.indexOf(suffixes[0]!)) : tail;
    const icon = end.trimEnd();
    return [opening, id + dash + writtenTitle, icon, tail.slice(icon.length)];
  });
  const merged = mergeParts(parts);
  return merged ? [{ ...ours[0]!, text: merged.join("") }] : conflict(blocks);
}

export function conflict(blocks: Changed, reason?: string): Chunk[] {
  return [{ ...blocks, reason }];
}

/** A stamp of any form as digits, from the century down. */
function sortable(stamp: string): string {
  return stamp.replace(/^(\d\d)\/(\d{4})$/, "$2$1").replace(/^\d{6}\//, "20$&").replace(/\D/g, "");
}
