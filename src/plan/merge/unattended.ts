/** A merge that nobody is there to settle: it leaves no markers, and loses neither side's text. */
import { isPlanFile } from "../format/paths.ts";
import { MergeFinisher } from "./finish_merge.ts";
import { PlanMerge, type Snapshot } from "./plan_merge.ts";
import type { Renames } from "./renumbering.ts";
import type { Three } from "./three_way.ts";

/** One place that the sides changed in two ways. */
export interface Clash {
  /** The item's ID, or else the file. */
  subject: string;
  path: string;
  /** What the plan now has. */
  kept: string;
  setAside: string;
}

export interface UnattendedMerge {
  files: Map<string, string>;
  /** Our items that had to give way to theirs. */
  renames: Renames;
  clashes: Clash[];
}

const CONFLICT = /^<{7} ours\r?\n([^]*?)^={7}\r?\n([^]*?)^>{7} theirs.*(?:\r?\n)?/gm;
const ITEM_HEADING = /^#{3} (?:\[.\] )?\**([A-Z]\d+)\b/m;
const INDEX_LINE = /^[-*+] ([A-Z]\d+) [—–-]/;
const HEADINGS = /^#{1,3} .*/gm;

/** Their IDs and their texts stand, since others have seen them already. */
export function mergeUnattended(
  snapshots: Three<Snapshot>,
  { now, reservedIds }: { now: Date; reservedIds?: readonly string[] },
): UnattendedMerge {
  // The sides trade places, so that what they added also comes before what we added.
  const traded = { ...snapshots, ours: snapshots.theirs, theirs: snapshots.ours };
  const merge = new PlanMerge(traded, { keeper: "ours", reservedIds });
  const clashes: Clash[] = [];
  const files = new Map<string, string>();
  for (const path of merge.paths) {
    const { text, conflicts } = merge.file(path);
    const settled = conflicts > 0 ? settle(path, text, clashes) : text;
    if (settled !== "" || snapshots.theirs.get(path) === "") files.set(path, settled);
  }
  const finisher = new MergeFinisher(files);
  finisher.combineEndings(merge, now);
  return { files: finisher.files, renames: merge.renames.theirs, clashes };
}

function settle(path: string, text: string, clashes: Clash[]): string {
  return text.replace(CONFLICT, (_, theirs: string, ours: string, offset: number) => {
    // An item that we archived must not stay open as well.
    const isArchived = ours.trim() === "" && ITEM_HEADING.test(theirs);
    const [kept, setAside] = isArchived ? [ours, theirs] : [theirs, ours];
    const above = text.slice(0, offset).match(HEADINGS)?.at(-1) ?? "";
    const named = INDEX_LINE.exec(kept) ?? ITEM_HEADING.exec(`${setAside}${kept}${above}`);
    const id = isPlanFile(path) ? named?.[1] : undefined;
    clashes.push({ subject: id ?? path, path, kept, setAside });
    return kept;
  });
}
