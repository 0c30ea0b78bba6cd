/** Turns a source's links into ones that a plan accepts: none leads nowhere, none closes a cycle. */
import { dependenciesOf, type Plan } from "../../plan/plan.ts";
import type { Fact, SourceItem } from "../source.ts";
import { closingLinks, type Wait } from "./cycles.ts";

/** A new item's links, by stepwell's IDs. */
export interface ItemLinks {
  dependsOn: string[];
  parent?: string;
  /** The links that were dropped. */
  facts: Fact[];
}

export interface Linking {
  plan: Plan;
  /** Each new item's ID. */
  added: ReadonlyMap<SourceItem, string>;
  /** By the source's ID: the item that a link to it means, new or not. */
  ids: ReadonlyMap<string, string>;
  warn(item: SourceItem, message: string): void;
}

interface Candidate extends Wait {
  item: SourceItem;
  kind: "parent" | "dependency";
  /** The source's ID of the other end. */
  target: string;
}

export function resolveLinks({ plan, added, ids, warn }: Linking): Map<SourceItem, ItemLinks> {
  const links = new Map(
    [...added.keys()].map((item): [SourceItem, ItemLinks] => [item, { dependsOn: [], facts: [] }]),
  );
  const drop = ({ item, kind, target }: Omit<Candidate, keyof Wait>, reason: string) => {
    links.get(item)!.facts.push([`Dropped ${kind}`, `${target} (${reason})`]);
    warn(item, `loses its ${kind} ${target}: ${reason}; kept as text`);
  };

  // Parents first, so that a cycle costs a dependency rather than the hierarchy.
  const candidates: Candidate[] = [];
  for (const kind of ["parent", "dependency"] as const) {
    for (const [item, id] of added) {
      for (
        const target of new Set(kind === "parent" ? [item.parent ?? []].flat() : item.dependsOn)
      ) {
        const other = ids.get(target);
        const link = { item, kind, target };
        if (other === undefined) drop(link, "the source has no such task");
        else if (kind === "parent") candidates.push({ ...link, waiting: other, awaited: id });
        else if (target === item.parent) drop(link, "that is its parent, which waits for it");
        else candidates.push({ ...link, waiting: id, awaited: other });
      }
    }
  }

  const sourceIds = new Map([...ids].map(([sourceId, id]) => [id, sourceId]));
  const closing = closingLinks(candidates);
  const kept = candidates.filter((link) => !closing.has(link));
  const throughPlan = closingThroughPlan(kept, plan);
  for (const [link, cycle] of closing) {
    drop(link, `it closes the cycle ${cycle.map((id) => sourceIds.get(id) ?? id).join(" → ")}`);
  }
  for (const link of kept) {
    const own = links.get(link.item)!;
    if (throughPlan.has(link)) drop(link, "it closes a cycle with links that the plan has");
    else if (link.kind === "parent") own.parent = link.waiting;
    else own.dependsOn.push(link.awaited);
  }
  return links;
}

/** An item of the plan waits for a new one only as its parent, so such a cycle has such a link. */
function closingThroughPlan(links: readonly Candidate[], plan: Plan): Set<Candidate> {
  const existing = dependenciesOf(plan);
  const awaitedBy = new Map<string, string[]>();
  const enter = ({ waiting, awaited }: Wait) =>
    awaitedBy.get(waiting)?.push(awaited) ?? awaitedBy.set(waiting, [awaited]);
  links.filter(({ waiting }) => !plan.items.has(waiting)).forEach(enter);

  const closing = new Set<Candidate>();
  for (const link of links.filter(({ waiting }) => plan.items.has(waiting))) {
    const reached = new Set([link.awaited]);
    for (const id of reached) {
      for (const other of existing.waitsFor(id).concat(awaitedBy.get(id) ?? [])) reached.add(other);
    }
    if (reached.has(link.waiting)) closing.add(link);
    else enter(link);
  }
  return closing;
}
