/** What a merge has left wrong in the plan as it is today. */
import { IdPool } from "../edit/id_pool.ts";
import { BACKLOG } from "../format/paths.ts";
import type { Item } from "../item/item.ts";
import type { Plan } from "../plan.ts";
import type { PlanMerge, Snapshot } from "./plan_merge.ts";
import { formerIds, itemsOf, likeness } from "./renumbering.ts";
import { type StaleFile, staleFile } from "./stale_file.ts";
import { otherSide, type Side, SIDES } from "./three_way.ts";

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

/** The open and the archived items, even where two have one ID. */
export function allItems(plan: Plan): Item[] {
  return [plan.file(BACKLOG), ...plan.itemArchives].flatMap((file) => file.backlog.items);
}
