/** What an item has from its parent, and a parent from its parts. */
import type { Dependencies } from "../item/dependencies.ts";
import type { Item } from "../item/item.ts";
import { dependenciesOf, type Plan } from "../plan.ts";

/** For an item without a Check, that of the nearest item that it is part of. */
export function inheritedChecks(
  { id, checks }: Item,
  dependencies: Dependencies,
): readonly string[] | undefined {
  if (checks.length > 0) return undefined;
  return [...dependencies.ancestorsOf(id)].find(({ checks }) => checks.length > 0)?.checks;
}

/** The finished parts and then the open ones. Those that were removed are left out. */
export function partsOfItem(id: string, plan: Plan): Item[] {
  const finished = Array.from(plan.archived.values(), ({ value }) => value)
    .filter((item) => !item.open && item.written.includes(id) && item.parent === id);
  const open = dependenciesOf(plan).childrenOf(id).map((part) => plan.items.get(part)!);
  return [...finished, ...open];
}
