import { type Plan, PlanFile } from "../plan.ts";
import { mergeByLine } from "./output.ts";
import { ownLines } from "./own_lines.ts";
import { mergeTexts, type PlanMerge, type Snapshot } from "./plan_merge.ts";
import { mentions, renameIds } from "./rename_ids.ts";
import type { Renames } from "./renumbering.ts";
import { mapThree, otherSide, type Side, SIDES } from "./three_way.ts";

/** A file in which a merge has left IDs that have changed. */
export interface StaleFile {
  path: string;
  renames: Renames;
  /** Gives a later version of the file its new IDs, unless that clashes with an edit since. */
  update(text: string): string | undefined;
}

/** Whether the file still needs its update. */
export function isPending({ path, update }: StaleFile, files: Snapshot): boolean {
  const text = files.get(path);
  return text !== undefined && update(text) !== text;
}

/** The files with old IDs that git keeps from the driver, because only one side has changed them. */
export function filesBeyondDriver(merge: PlanMerge): (StaleFile & { text: string })[] {
  return SIDES.flatMap((side) =>
    merge.paths.flatMap((path) => {
      const { [side]: text, [otherSide(side)]: other, base } = merge.textsOf(path);
      if (other !== base) return [];
      return staleFile({ path, text }, merge.renames[side], { merge, side })
        .map((stale) => ({ ...stale, text: text! }));
    })
  );
}

/** The file as the merge has left it, unless the side's lines in it have the right IDs. */
export function staleFile(
  { path, text }: { path: string; text: string | undefined },
  renames: Renames,
  { merge, side }: { merge: PlanMerge; side: Side },
): StaleFile[] {
  if (renames.size === 0) return [];
  const texts = merge.textsOf(path);
  const isWhole = [texts.base, texts[side]].includes(texts[otherSide(side)]) ||
    texts[side] === text;
  if (!isWhole && (text === undefined || /^<{7}/m.test(text))) return [];
  const before = isWhole ? texts[side] : text!;
  const only = isWhole ? undefined : ownLines(before, { versions: merge.snapshots, side });
  let after = renameIds({ path, text: before, only }, renames, merge.plans.base);
  if (after === before) return [];
  if (texts.ours === texts.theirs && before !== texts.base) {
    // Git took this for one change, though an ID in it means another item on each side.
    const merged = merge.file(path);
    if (merged.conflicts > 0) return [];
    after = merged.text;
  }
  const used = new Map([...renames].filter(([, to]) => mentions(after, to)));
  return [{ path, renames: used, update: updater(path, { before, after }, merge.origin) }];
}

/** Makes the change from `before` to `after` in a later version of the file. */
export function updater(
  path: string,
  { before, after }: { before: string; after: string },
  origin: Plan,
): StaleFile["update"] {
  return (ours) => {
    const texts = { base: before, ours, theirs: after };
    // Two items with one ID cannot be told apart by it, but their lines can.
    const { text, conflicts } = hasRepeatedId(path, before)
      ? mergeByLine(mapThree(texts, (text) => new PlanFile(path, text)))
      : mergeTexts(path, texts, { origin });
    return conflicts === 0 ? text : undefined;
  };
}

function hasRepeatedId(path: string, text: string): boolean {
  const { items, byId } = new PlanFile(path, text).backlog;
  return byId.size < items.length;
}
