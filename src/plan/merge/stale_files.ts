/** Finds what a merge has left wrong: files with an item's old ID, and items that stand twice. */
import { IdPool } from "../edit/id_pool.ts";
import type { Item } from "../item/item.ts";
import { type Plan, PlanFile } from "../plan.ts";
import { mergeByLine } from "./merged_text.ts";
import { ownLines } from "./own_lines.ts";
import { mergeTexts, type PlanMerge, type Snapshot } from "./plan_merge.ts";
import { mentions, renameIds } from "./rename_ids.ts";
import { allItems, formerIds, itemsOf, likeness, type Renames } from "./renumbering.ts";
import { otherSide, type Side, SIDES } from "./three_way.ts";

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

/** `result` is what git made of the merge. */
export function staleFiles(
  merge: PlanMerge,
  { result, present }: { result: Snapshot; present: Plan },
): StaleFile[] {
  const ids = new IdPool({
    used: () =>
      new Set([
        ...present.usedIds(),
        ...SIDES.flatMap((side) => [...merge.renames[side].values()]),
      ]),
    isNamed: (id) => present.names(id),
  });
  return SIDES.flatMap((side) => {
    const made = [...merge.renames[side]];
    const standing = made.flatMap((rename) => asItStands(rename, { merge, side, ids, present }));
    const overtaken = made.flatMap((rename) => movedOn(rename, merge.plans[side], present));
    return merge.paths.map((path) => ({ path, text: result.get(path) })).flatMap((file) => [
      ...staleFile(file, new Map(standing), { merge, side }),
      // A clash here is an ID in between, which the later merge brings up to date.
      ...staleFile(file, new Map(overtaken), { merge, side })
        .map((stale) => ({ ...stale, update: (text: string) => stale.update(text) ?? text })),
    ]);
  });
}

/** The items that now stand twice, each as one side had it. They are given as they were before. */
export function splitItems({ plans }: PlanMerge, present: Plan): Item[] {
  const [ours, theirs] = SIDES.map((side) => itemsOf(plans[side]));
  const items = allItems(present);
  const seen = new Set<string>();
  return items.filter(({ id }) => seen.size === seen.add(id).size).flatMap(({ id }) => {
    const titles = items.filter((item) => item.id === id).map(({ title }) => title);
    const sides = [ours!.get(id)?.title, theirs!.get(id)?.title];
    const old = plans.base.items.get(id);
    return old && JSON.stringify(titles.sort()) === JSON.stringify(sides.sort()) ? old : [];
  });
}

/**
 * The rename as it applies today. A merge may have been settled otherwise, by hand; then its
 * files are no concern of ours. Or the new ID may have gone to another item in the meantime.
 */
function asItStands(
  [from, to]: [string, string],
  { merge, side, ids, present }: { merge: PlanMerge; side: Side; ids: IdPool; present: Plan },
): [string, string][] {
  const meant = itemsOf(merge.plans[side]).get(from);
  const rival = itemsOf(merge.plans[otherSide(side)]).get(from);
  const isMeant = (item: Item) =>
    meant !== undefined && (!rival || likeness(item, meant) >= likeness(item, rival));
  const items = allItems(present);
  const renumbered = items.find(({ id }) => id === to);
  if (renumbered && formerIds(renumbered).includes(from) && isMeant(renumbered)) {
    return [[from, to]];
  }
  const holders = items.filter(({ id }) => id === from);
  if (holders.length < 2 || holders.filter(isMeant).length !== 1) return [];
  return [[from, renumbered ? ids.next(to[0]!) : to]];
}

/** The rename with today's ID, if a later merge has renumbered the item again. */
function movedOn([from, to]: [string, string], plan: Plan, present: Plan): [string, string][] {
  const title = itemsOf(plan).get(from)?.title;
  const item = allItems(present).find((item) =>
    item.title === title && [from, to].every((id) => formerIds(item).includes(id))
  );
  return item ? [[from, item.id]] : [];
}

/** The file as the merge has left it, unless the side's lines in it have the right IDs. */
function staleFile(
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
      ? mergeByLine(path, texts)
      : mergeTexts(path, texts, { origin });
    return conflicts === 0 ? text : undefined;
  };
}

function hasRepeatedId(path: string, text: string): boolean {
  const { items, byId } = new PlanFile(path, text).backlog;
  return byId.size < items.length;
}
