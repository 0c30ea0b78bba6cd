import { StepwellError } from "../../base/error.ts";
import { describeChain } from "../item/dependencies.ts";
import type { Item } from "../item/item.ts";
import { dependenciesOf, type Plan } from "../plan.ts";

/** An item as a revision leaves it, and the links that its caller set by name. */
export interface WrittenItem {
  item: Item;
  namedIds: readonly string[];
}

/**
 * Refuses a named link to no item, and any new link that closes a cycle. It runs once, at the end,
 * so that items added together can name each other in any order.
 */
export function checkNewLinks(
  written: readonly WrittenItem[],
  { before, after }: { before: Plan; after: Plan },
): void {
  const links: [waiting: string, awaited: string][] = [];
  for (const { item, namedIds } of written) {
    const old = before.items.get(item.id);
    const known = new Set(old?.dependsOn);
    const unknown = namedIds.find((id) => !after.knows(id) && !known.has(id));
    if (unknown !== undefined) {
      throw new StepwellError("UNKNOWN_ITEM", `unknown item id: ${unknown}`, {
        hint:
          `${item.id} can only be linked to an item that exists; \`stepwell backlog\` lists them.`,
        data: { unknownLink: unknown },
      });
    }
    for (const id of item.dependsOn) if (!known.has(id)) links.push([item.id, id]);
    if (item.parent !== undefined && item.parent !== old?.parent) {
      links.push([item.parent, item.id]);
    }
  }
  if (links.length === 0) return;

  const dependencies = dependenciesOf(after);
  const loopOf = new Map(dependencies.loops().flatMap((loop) => [...loop].map((id) => [id, loop])));
  for (const [waiting, awaited] of links) {
    const loop = loopOf.get(waiting);
    if (!loop?.has(awaited)) continue;
    const way = waiting === awaited ? [waiting] : dependencies.path(awaited, waiting, loop)!;
    throw cycleError([waiting].concat(way));
  }
  if (loopOf.size === 0) return;
  // A child waits for its parent's dependencies, so a cycle need not hold the link that made it.
  const looped = new Set(dependenciesOf(before).loops().flatMap((loop) => [...loop]));
  const start = [...loopOf.keys()].find((id) => !looped.has(id));
  if (start !== undefined) throw cycleError(dependencies.path(start, start, loopOf.get(start))!);
}

function cycleError(cycle: string[]): StepwellError {
  return new StepwellError("DEP_CYCLE", `this link would close a cycle: ${describeChain(cycle)}`, {
    hint: "Each item there would wait for the next. Drop one of those links first.",
    data: { cycle },
  });
}
