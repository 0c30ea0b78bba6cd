/** Decides which ID each item has after a merge. The same three plans always give the same answer. */
import { addTo } from "../../base/groups.ts";
import { IdPool } from "../edit/id_pool.ts";
import { isWellFormedId } from "../format/vocabulary.ts";
import { splitIds } from "../item/fields.ts";
import type { Item } from "../item/item.ts";
import type { Plan } from "../plan.ts";
import { isSameNewItem } from "./merge_piece.ts";
import { allThree, mapThree, otherSide, type Side, type Three } from "./three_way.ts";

/** From an ID in one version to the ID of the same item in the result. */
export type Renames = ReadonlyMap<string, string>;

export interface Precedence {
  /** The side whose item keeps an ID that both gave out. */
  keeper: Side;
  /** In a rebase the keeper's commits stand, so none of its IDs can change. */
  isRebase?: boolean;
  /** IDs that are taken elsewhere. */
  reservedIds?: readonly string[];
  /** In a cherry-pick: whether their item with this ID stays behind, and so needs no new one. */
  leavesBehind?(id: string): boolean;
}

/** One item: its ID in the versions that have it, and the one it should go on with. */
interface Identity {
  ids: Partial<Three<string>>;
  wanted: string;
}

export function decideRenames(plans: Three<Plan>, precedence: Precedence): Three<Renames> {
  const items = mapThree(plans, itemsOf);
  const moved = renumberedEarlier(items, precedence);
  const pool = new IdPool({
    used: () =>
      new Set(
        allThree(plans).flatMap((plan) => [...plan.usedIds()]).concat(precedence.reservedIds ?? []),
      ),
    isNamed: (id) => allThree(plans).some((plan) => plan.names(id)),
  });
  const renames = mapThree(plans, () => new Map<string, string>());
  const taken = new Set<string>();
  for (const { ids, wanted } of [...moved, ...newItems(items, moved, precedence)]) {
    const id = taken.has(wanted) ? pool.next(wanted[0]!) : wanted;
    taken.add(id);
    for (const [version, old] of Object.entries(ids)) {
      if (old !== id) renames[version as keyof Three<string>].set(old, id);
    }
  }
  return renames;
}

/** The open and the archived items, by ID. */
export function itemsOf(plan: Plan): Map<string, Item> {
  const archived = Array.from(plan.archived, ([id, { value }]) => [id, value] as const);
  return new Map([...archived, ...plan.items].filter(([id]) => isWellFormedId(id)));
}

/** The open and the archived items, even where two have one ID. */
export function allItems(plan: Plan): Item[] {
  return plan.itemFiles.flatMap((file) => file.backlog.items);
}

export function hasRepeatedIds(plan: Plan): boolean {
  const items = allItems(plan);
  return new Set(items.map(({ id }) => id)).size < items.length;
}

export function formerIds(item: Item): string[] {
  return splitIds(item.value("formerly") ?? "");
}

/** How alike two items are: 1 for one title, and up to 1 for the words that they share. */
export function likeness(one: Item, other: Item): number {
  const wordsOf = ({ title, text }: Item) => new Set(`${title} ${text}`.split(/\s+/));
  const [words, others] = [wordsOf(one), wordsOf(other)];
  const shared = [...words].filter((word) => others.has(word)).length;
  return Number(one.title === other.title) + shared / (words.size + others.size - shared);
}

/** The base's items that a side has renumbered since, which their `Formerly` field gives away. */
function renumberedEarlier(
  items: Three<Map<string, Item>>,
  { keeper, isRebase }: Precedence,
): Identity[] {
  const other = otherSide(keeper);
  const moves = { [keeper]: movesOn(items[keeper], items.base) };
  moves[other] = isRebase ? new Map() : movesOn(items[other], items.base);
  return [...new Set([...moves[keeper]!.keys(), ...moves[other]!.keys()])].map((id) => ({
    ids: { base: id, ours: moves.ours!.get(id) ?? id, theirs: moves.theirs!.get(id) ?? id },
    wanted: moves[keeper]!.get(id) ?? moves[other]!.get(id)!,
  }));
}

function movesOn(side: Map<string, Item>, base: Map<string, Item>): Map<string, string> {
  const moves = new Map<string, string>();
  for (const item of side.values()) {
    if (base.has(item.id)) continue;
    for (const id of formerIds(item)) {
      // The base's item may just as well be the one that kept the ID.
      const old = base.get(id);
      const rival = side.get(moves.get(id) ?? id);
      if (old && (!rival || likeness(old, item) > likeness(old, rival))) moves.set(id, item.id);
    }
  }
  return moves;
}

/** The items that the base lacks, in the order in which they may claim an ID. */
function newItems(
  items: Three<Map<string, Item>>,
  moved: readonly Identity[],
  { keeper, isRebase }: Precedence,
): Identity[] {
  const addedOn = (side: Side) => {
    const old = new Set(items.base.keys());
    for (const { ids } of moved) old.delete(ids.base!);
    for (const { ids } of moved) old.add(ids[side]!);
    return [...items[side].values()].filter(({ id }) => !old.has(id))
      .sort((a, b) => Number(a.id.slice(1)) - Number(b.id.slice(1)) || (a.id < b.id ? -1 : 1));
  };
  const other = otherSide(keeper);
  const unmatched = new Set(addedOn(other));
  const byAnyId = new Map<string, Item[]>();
  for (const item of unmatched) {
    for (const id of [item.id, ...formerIds(item)]) {
      addTo(byAnyId, id, item);
    }
  }
  const kept = addedOn(keeper).map((item): Identity => {
    const twin = [item.id, ...formerIds(item)].flatMap((id) => byAnyId.get(id) ?? [])
      .find((candidate) => unmatched.has(candidate) && isSameNewItem(item, candidate));
    if (!twin) return { ids: { [keeper]: item.id }, wanted: item.id };
    unmatched.delete(twin);
    const twinIsAhead = !isRebase && formerIds(twin).includes(item.id);
    return {
      ids: { [keeper]: item.id, [other]: twin.id },
      wanted: twinIsAhead ? twin.id : item.id,
    };
  });
  return kept.concat(Array.from(unmatched, ({ id }) => ({ ids: { [other]: id }, wanted: id })));
}
