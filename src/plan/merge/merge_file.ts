/** Merges three versions of one of a plan's files, whose IDs already mean the same in all. */
import { joinLines, type Line } from "../../markdown/lines.ts";
import { BACKLOG, holdsItems, isShard, PROGRESS } from "../format/paths.ts";
import { WORDS } from "../format/vocabulary.ts";
import { localeOf } from "../house_style.ts";
import { Dependencies } from "../item/dependencies.ts";
import { findItem, type Plan, PlanFile } from "../plan.ts";
import { contestAmbiguousLines, displacedKeys } from "./ambiguous_ids.ts";
import { isArchivedPhase, unarchivedPieces } from "./closed_items.ts";
import {
  dropRepeatedKeys,
  type Keyed,
  keyShardHeader,
  matchPieces,
  mergeOrder,
  recogniseRenamedChapters,
  SHARD_HEADER,
} from "./matching.ts";
import {
  type Changed,
  conflict,
  itemOf,
  linesOf,
  markedLike,
  mergeEntry,
  mergeItem,
  mergePhase,
  mergeProse,
  mergeRow,
  mergeTitle,
} from "./merge_piece.ts";
import { type MarkerStyle, mergeByLine, type MergedText, writeChunks } from "./merged_text.ts";
import {
  isBlock,
  itemKey,
  type Outline,
  outlineOf,
  phaseKey,
  type Piece,
  textOf,
} from "./pieces.ts";
import {
  BLANK,
  clash,
  EDITED_AND_GONE,
  joinSequence,
  type Merged,
  mergeSequence,
  resolvePiece,
  type Versions,
} from "./sequence.ts";
import {
  allThree,
  type Chunk,
  mapThree,
  otherSide,
  prevailing,
  type Side,
  SIDES,
  type Three,
  winner,
} from "./three_way.ts";

/** What the rest of the plan tells about one file's merge. */
export interface Surroundings {
  /** The plan where the sides parted: it has the blocks that both moved into this file. */
  origin: Plan;
  /** Each version's whole plan, for what it has archived. In a rebase, the base is not `origin`. */
  plans?: Three<Plan>;
  /** IDs by which their change means an item that we lack, and we another. */
  ambiguousIds?: ReadonlySet<string>;
  markers?: MarkerStyle;
}

export function mergeFile(path: string, texts: Three<string>, around: Surroundings): MergedText {
  const files = mapThree(texts, (text) => new PlanFile(path, text));
  const side = winner(texts);
  if (side && !bringsBack(files, side, around)) return { text: texts[side], conflicts: 0 };
  const write = (chunks: Chunk[]) => writeChunks(chunks, files, around.markers);
  const lines = mapThree(files, ({ lines }) => lines);
  if (allThree(lines).some((all) => all.some(({ kind }) => kind === "conflict"))) {
    return mergeByLine(path, texts, around.markers);
  }

  const merge = new FileMerge(files, around);
  const merged = write(merge.chunks());
  const result = new PlanFile(path, merged.text);
  // A fence left open on one side can swallow what the other added.
  if (merged.conflicts === 0 && blockCount(result) !== merge.blockCount) return write([lines]);
  const looping = path === BACKLOG ? newlyLooping(result, files) : new Set<string>();
  return looping.size > 0 ? write(new FileMerge(files, around, looping).chunks()) : merged;
}

/** Whether the only side that changed the backlog has added an item that the other has archived. */
function bringsBack(files: Three<PlanFile>, side: Side, { plans }: Surroundings): boolean {
  const other = plans?.[otherSide(side)];
  if (!other || files.base.path !== BACKLOG || files[side].text === files.base.text) return false;
  return files[side].backlog.items.some(({ id }) =>
    !files.base.backlog.byId.has(id) && other.archived.has(id)
  );
}

/** The keys of the items that wait for each other in the result, and on neither side. */
function newlyLooping(result: PlanFile, files: Three<PlanFile>): Set<string> {
  const loopsOf = ({ backlog }: PlanFile) =>
    new Dependencies(new Map(backlog.items.map((item) => [item.id, item]))).loops();
  const loops = loopsOf(result);
  if (loops.length === 0) return new Set();
  const old = new Set(SIDES.flatMap((side) => loopsOf(files[side]).flatMap((loop) => [...loop])));
  const fresh = loops.map((loop) => [...loop]).filter((ids) => !ids.some((id) => old.has(id)));
  return new Set(fresh.flat().map((id) => itemKey({ id })));
}

/** An item or a phase, and the chapter it stands in. */
interface Housed {
  piece: Piece;
  chapter: string;
}

class FileMerge {
  /** How many items or phases `chunks` has given. */
  blockCount = 0;
  readonly #path: string;
  readonly #outlines: Three<Outline>;
  readonly #blocks: Three<Map<string, Housed>>;
  /** The keys of the items whose links must not be combined. */
  readonly #looping: ReadonlySet<string>;
  readonly #displaced: ReadonlySet<string | undefined>;

  constructor(
    private readonly files: Three<PlanFile>,
    private readonly around: Surroundings,
    looping: ReadonlySet<string> = new Set(),
  ) {
    this.#path = files.ours.path;
    this.#looping = looping;
    this.#displaced = displacedKeys(files, around.ambiguousIds);
    this.#outlines = mapThree(files, outlineOf);
    for (const side of SIDES) recogniseRenamedChapters(this.#outlines.base, this.#outlines[side]);
    const blocks = mapThree(
      this.#outlines,
      ({ chapters }) =>
        chapters.flatMap(({ key, pieces }) =>
          pieces.filter(isBlock).map((piece) => ({ piece, chapter: key }))
        ),
    );
    dropRepeatedKeys(mapThree(blocks, (all) => all.map(({ piece }) => piece)));
    this.#blocks = mapThree(
      blocks,
      (all) => new Map(all.map((housed) => [housed.piece.key ?? "", housed])),
    );
  }

  chunks(): Chunk[] {
    const chapters = mapThree(
      this.#outlines,
      ({ chapters }) => new Map(chapters.map(({ key, pieces }) => [key, pieces])),
    );
    const parts = mergeOrder(mapThree(chapters, (all) => [...all.keys()]))
      .map((key) => this.#mergeChapter(key, mapThree(chapters, (all) => all.get(key) ?? [])));
    const trails = mapThree(this.#outlines, ({ trail }) => trail);
    const side = winner(mapThree(trails, ({ length }) => length)) ?? "ours";
    const chunks = parts.flat().concat(trails[side]);
    return contestAmbiguousLines(chunks, this.files, this.around.ambiguousIds);
  }

  #mergeChapter(chapter: string, pieces: Three<Piece[]>): Chunk[] {
    if (isShard(this.#path) && chapter === "") keyShardHeader(pieces);
    const keyed = matchPieces(pieces);
    const merged = mergeSequence(keyed, (versions, key) => {
      const piece = versions.ours ?? versions.theirs ?? versions.base!;
      return isBlock(piece) && piece.key
        ? this.#placeBlock(key, chapter)
        : resolvePiece(versions, (both) => this.#mergeBoth(both.ours, linesOf(both)));
    });
    const heading = keyed.ours.get("heading") ?? keyed.theirs.get("heading");
    if (heading && merged.length > 0 && merged[0]!.key !== "heading") {
      // One side dropped the section, and the other put something into it.
      merged.unshift({ key: "heading", piece: heading, chunks: heading.lines });
    }
    this.blockCount += merged.filter(({ piece }) => isBlock(piece)).length;
    const needsPlaceholder = this.#path === BACKLOG && merged[0]?.key === "heading";
    return joinSequence(needsPlaceholder ? this.#withPlaceholder(merged, keyed) : merged, keyed);
  }

  /** A block's merged text, if this is the chapter that it ends up in. */
  #placeBlock(key: string, chapter: string): readonly Chunk[] {
    const housed = mapThree(this.#blocks, (blocks) => blocks.get(key));
    const versions = mapThree(housed, (block) => block?.piece);
    const homes = mapThree(housed, (block) => block?.chapter);
    const { base, ours, theirs } = versions;
    if (ours && theirs && !winner(homes) && haveOnePriority(ours, theirs)) {
      const here = mapThree(versions, (piece, side) => homes[side] === chapter ? piece : undefined);
      return here.ours || here.theirs ? clash(here, "moved to two sections") : [];
    }
    if ((ours && theirs ? prevailing(homes) : homes.ours ?? homes.theirs) !== chapter) return [];
    if (base && !(ours && theirs) && saysTheSame(versions)) return [];
    const verdict = ours && theirs ? undefined : this.#againstArchive(versions);
    if (verdict) return verdict;
    if (ours && theirs && this.#looping.has(key)) {
      return mergeItem(linesOf({ base, ours, theirs }), { contestsLinks: true });
    }
    return resolvePiece(versions, (both) => this.#mergeBoth(both.ours, linesOf(both)));
  }

  /**
   * For a block that one side has open and the other archived. It goes if the archive has all that
   * it says, as when it came to this side by a squash or a cherry-pick.
   */
  #againstArchive(versions: Versions): Chunk[] | undefined {
    const side = versions.ours ? "ours" : "theirs";
    const { base, [side]: piece } = versions;
    const { plans } = this.around;
    if (!piece || !plans || this.#displaced.has(piece.key)) return undefined;
    const other = plans[otherSide(side)];
    if (this.#path === PROGRESS) {
      return isArchivedPhase(piece, { base: plans.base, other }) ? [] : undefined;
    }
    if (this.#path !== BACKLOG) return undefined;
    const open = itemOf(piece.lines);
    const archived = other.findArchived(open.id);
    const isReopened = !base && plans.base.archived.has(open.id);
    if (!archived || isReopened || other.items.has(open.id)) return undefined;
    const rest = unarchivedPieces(open, archived, base && itemOf(base.lines));
    return rest.length > 0 ? clash(versions, EDITED_AND_GONE) : [];
  }

  #mergeBoth({ kind, key }: Piece, blocks: Changed): Chunk[] {
    if (this.#displaced.has(key)) {
      return conflict(blocks, "one side has given this number to something else");
    }
    const { origin } = this.around;
    if (kind === "item") {
      const [ours, theirs] = [itemOf(blocks.ours), itemOf(blocks.theirs)];
      const old = blocks.base ? undefined : findItem(origin, ours.id)?.block;
      if (old && ours.open !== theirs.open) {
        return conflict(blocks, "done on one side, removed on the other");
      }
      const base = blocks.base ?? (old && markedLike(old, blocks.ours));
      return mergeItem({ ...blocks, base }, { isClosed: this.#path !== BACKLOG });
    }
    if (kind === "phase") {
      const old = origin.progress.phases.find((phase) => phaseKey(phase) === key);
      return mergePhase({ ...blocks, base: blocks.base ?? old?.block });
    }
    if (kind === "entry") {
      return mergeEntry(blocks, findItem(origin, key?.split(" ")[1] ?? "")?.title);
    }
    if (kind === "row") return mergeRow(blocks);
    if (kind === "placeholder" || key === SHARD_HEADER) return [...blocks.ours];
    return kind === "heading" ? mergeTitle(blocks) : mergeProse(blocks);
  }

  /** Drops or adds "No open items" where the two sides together fill or empty a section. */
  #withPlaceholder(merged: Merged[], keyed: Three<Keyed>): Merged[] {
    const isItem = ({ kind }: Piece) => kind === "item";
    const hadItems = mapThree(keyed, (pieces) => [...pieces.values()].some(isItem));
    if (merged.some(({ piece }) => isItem(piece))) {
      const wasStale = SIDES.some((side) => hadItems[side] && keyed[side].has("placeholder"));
      return wasStale ? merged : merged.filter(({ key }) => key !== "placeholder");
    }
    const isBare = (side: "ours" | "theirs") => !hadItems[side] && !keyed[side].has("placeholder");
    if (SIDES.some(isBare) || merged.some(({ key }) => key === "placeholder")) return merged;
    const used = this.#outlines.ours.chapters.flatMap(({ pieces }) => pieces)
      .find(({ kind }) => kind === "placeholder");
    const text = textOf(used) ?? WORDS.placeholder[localeOf(this.around.origin, BACKLOG)];
    const lines: Line[] = [{ ...BLANK, kind: "text", text }];
    const piece: Piece = { kind: "placeholder", gap: [BLANK], lines };
    return merged.toSpliced(1, 0, { key: "placeholder", piece, chunks: lines });
  }
}

/** Otherwise their headings conflict, which also says where they were moved. */
function haveOnePriority(one: Piece, other: Piece): boolean {
  const icons = ({ kind, lines }: Piece) => kind === "item" && itemOf(lines).heading.icons.join();
  return icons(one) === icons(other);
}

/** Whether the one side that still has the block changed no more than its layout or its ID. */
function saysTheSame({ base, ours, theirs }: Versions): boolean {
  const content = ({ kind, lines }: Piece) => {
    const formerly = kind === "item" ? itemOf(lines).field("formerly")?.index : undefined;
    return joinLines(lines.filter((line, index) => line.kind !== "blank" && index !== formerly));
  };
  return content(base!) === content((ours ?? theirs)!);
}

function blockCount(file: PlanFile): number {
  return holdsItems(file.path) ? file.backlog.items.length : file.progress.phases.length;
}
