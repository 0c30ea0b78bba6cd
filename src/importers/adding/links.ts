/** Turns a source's links into ones that a plan accepts: none leads nowhere, none closes a cycle. */
import { addTo, groupBy } from "../../base/groups.ts";
import { dependenciesOf, type Plan } from "../../plan/plan.ts";
import { type Note, warnAbout } from "../model/notes.ts";
import { type Fact, isClosed, type SourceItem } from "../model/source.ts";
import { closingLinks, type Wait } from "./cycles.ts";

/** A new item's links, by stepwell's IDs. */
export interface ItemLinks {
  dependsOn: string[];
  parent?: string;
  /** The links that were dropped. */
  facts: Fact[];
  /** Set if one of those would have kept it waiting. */
  heldBecause?: string;
}

interface Linking {
  plan: Plan;
  /** Each new item's ID. */
  added: ReadonlyMap<SourceItem, string>;
  /** By the source's ID: the item that a link to it means, new or not. */
  ids: ReadonlyMap<string, string>;
  notes: Note[];
}

interface Wanted {
  item: SourceItem;
  /** `order` is a dependency that only the task's place in its list implies. */
  kind: "parent" | "dependency" | "order";
  /** The source's ID of the other end. */
  target: string;
}

type Candidate = Wanted & Wait;

export function resolveLinks({ plan, added, ids, notes }: Linking): Map<SourceItem, ItemLinks> {
  const links = new Map(
    [...added.keys()].map((item): [SourceItem, ItemLinks] => [item, { dependsOn: [], facts: [] }]),
  );
  const opened = new Set([...added].flatMap(([{ state }, id]) => isClosed(state) ? [] : id));
  const drop = ({ item, kind, target }: Wanted, reason: string) => {
    if (kind === "order") return;
    const own = links.get(item)!;
    own.facts.push([`Dropped ${kind}`, `${target} (${reason})`]);
    const message = `loses its ${kind} ${target}: ${reason}; kept as text`;
    warnAbout(notes, item)(isClosed(item.state) ? "keptAsText" : "lostLink", message);
    const other = ids.get(target);
    const isUnmet = other === undefined || opened.has(other) || plan.items.has(other);
    if (kind === "dependency" && isUnmet) {
      own.heldBecause ??= `it depends on ${target}, which could not be linked`;
    }
  };

  // Parents first and the order last, so that a cycle costs the link that matters least.
  const candidates: Candidate[] = [];
  for (const kind of ["parent", "dependency", "order"] as const) {
    for (const [item, id] of added) {
      const { parent = [], dependsOn, after = [] } = item;
      for (
        const target of new Set(
          { parent: [parent].flat(), dependency: dependsOn, order: after }[kind],
        )
      ) {
        const other = ids.get(target);
        const link = { item, kind, target, isWeak: kind === "order" };
        if (other === undefined) drop(link, "the source has no such task");
        else if (kind === "parent") candidates.push({ ...link, waiting: other, awaited: id });
        else if (target === item.parent) drop(link, "that is its parent, which waits for it");
        else candidates.push({ ...link, waiting: id, awaited: other });
      }
    }
  }

  const sourceIds = new Map([...ids].map(([sourceId, id]) => [id, sourceId]));
  const closing = closingWithin(candidates);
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

/** The links that close a cycle among the new items. Without a parent, a child can close another. */
function closingWithin(links: readonly Candidate[]): Map<Candidate, string[]> {
  const closing = closingLinks(links.filter(({ kind }) => kind === "parent"));
  for (let mayHaveMore = true; mayHaveMore;) {
    const found = closingLinks(links.filter((link) => !closing.has(link)));
    for (const [link, cycle] of found) closing.set(link, cycle);
    mayHaveMore = [...found.keys()].some(({ isWeak }) => isWeak);
  }
  for (let mayHaveMore = true; mayHaveMore;) {
    const found = closingLinks(withInherited(links.filter((link) => !closing.has(link))));
    for (const [{ link }, cycle] of found) if (!closing.has(link)) closing.set(link, cycle);
    mayHaveMore = [...found.keys()].some(({ link }) => link.kind !== "dependency");
  }
  return closing;
}

/** The parts of an item also wait for all that it waits for outside itself. */
function withInherited(links: readonly Candidate[]): (Wait & { link: Candidate })[] {
  const children = groupBy(links.filter(({ kind }) => kind === "parent"), ({ waiting }) => waiting);
  return links.flatMap((link) => {
    const family = [link.waiting];
    for (const id of link.kind === "parent" ? [] : family) {
      for (const { awaited } of children.get(id) ?? []) family.push(awaited);
    }
    const waiters = family.includes(link.awaited) ? [link.waiting] : family;
    return waiters.map((waiting) => ({ ...link, waiting, link }));
  });
}

/** An item of the plan waits for a new one only as its parent, so such a cycle has such a link. */
function closingThroughPlan(links: readonly Candidate[], plan: Plan): Set<Candidate> {
  const existing = dependenciesOf(plan);
  const awaitedBy = new Map<string, string[]>();
  const enter = ({ waiting, awaited }: Wait) => addTo(awaitedBy, waiting, awaited);
  withInherited(links).filter(({ waiting }) => !plan.items.has(waiting)).forEach(enter);

  const closing = new Set<Candidate>();
  for (const link of links.filter(({ waiting }) => plan.items.has(waiting))) {
    const handedDown = plan.items.get(link.waiting)!.dependsOn.concat(
      existing.inheritedBy(link.waiting),
    );
    const reached = new Set([link.awaited]);
    for (const awaited of handedDown) enter({ waiting: link.awaited, awaited });
    for (const id of reached) {
      for (const other of existing.waitsFor(id).concat(awaitedBy.get(id) ?? [])) reached.add(other);
    }
    if (reached.has(link.waiting)) closing.add(link);
    else enter(link);
  }
  return closing;
}
