/** Lists of a project's items, for `backlog`, `ready` and the list across projects. */
import { BACKLOG, PROGRESS } from "../plan/format/paths.ts";
import type { Item } from "../plan/item/item.ts";
import { hasEnded } from "../plan/item/state.ts";
import type { Plan } from "../plan/plan.ts";
import { type ItemFilter, type Listed, matcherFor } from "../plan/query/filter.ts";
import { type ItemView, pickFields } from "../plan/query/item_view.ts";
import type { Readiness, Reading } from "../plan/query/readiness.ts";
import { requirePlan } from "../store/plan/load.ts";
import { type Reader, readProject } from "./read.ts";

export interface ListFilter extends ItemFilter {
  /** `true`: the ready items, the best first. `false`: those that wait for another. */
  ready?: boolean;
  /** Whether to list the archive instead. By default it is added if an ended state is asked for. */
  archived?: boolean;
}

export interface Selected extends Listed {
  readiness: Readiness;
  reason?: string;
}

/** An item of a list, with the fields that were asked for. */
export interface ListedItem extends Partial<ItemView> {
  /** Why it has its place among the ready items. */
  reason?: string;
}

/** All the `blockedBy` lists of one reply together; a long chain would make them quadratic. */
const BLOCKER_BUDGET = 1_000_000;

export async function selectItems(
  reader: Reader,
  filter: ListFilter,
): Promise<{ plan: Plan; selected: Selected[] }> {
  const { ready, archived, status = [], state = [] } = filter;
  const withArchive = archived ?? [...status, ...state].some(hasEnded);
  // A list makes do without PROGRESS.md, which only refines the states.
  requirePlan(reader.planRoot, withArchive ? undefined : [BACKLOG]);
  const only = withArchive ? undefined : [BACKLOG, PROGRESS];
  const reading = await readProject(reader, { only, lenient: true });
  const { plan, readiness } = reading;
  const open: { item: Item; reason?: string }[] = archived
    ? []
    : ready
    ? readiness.ranked()
    : plan.backlog.items.map((item) => ({ item }));
  const passes = matcherFor(filter, readiness);
  const selected = open
    .map(({ item, reason }): Selected => ({ item, reason, readiness, isArchived: false }))
    .concat(withArchive && !ready ? await archivedItems(reading, reader.planRoot) : [])
    .filter((listed) =>
      (ready !== false || readiness.dependencies.isBlocked(listed.item.id)) && passes(listed)
    );
  return { plan, selected };
}

export function withFields(
  page: readonly Selected[],
  wanted: readonly (keyof ListedItem)[],
): ListedItem[] {
  const fields = wanted.filter((field) => field !== "reason");
  const blockerLimit = Math.max(20, Math.floor(BLOCKER_BUDGET / page.length));
  return page.map(({ item, readiness, isArchived, tags, reason }) => {
    const view: ListedItem = pickFields(item, readiness, { fields, isArchived, blockerLimit });
    if (view.tags && tags) view.tags = tags;
    if (reason && wanted.includes("reason")) view.reason = reason;
    return view;
  });
}

async function archivedItems({ plan, readiness }: Reading, planRoot: string): Promise<Selected[]> {
  const { archivedTagReader } = await import("../plan/lists/tags.ts");
  const tagsOf = archivedTagReader(
    (await import("../store/lists/plan_lists.ts")).TAG_LIST.read(planRoot),
  );
  return Array.from(
    plan.archived.values(),
    ({ value: item }) => ({ readiness, item, isArchived: true, tags: tagsOf(item) }),
  );
}
