/** Items that are only suggested. No work starts on one until a person has accepted it. */
import { StepwellError } from "../../base/error.ts";
import { BACKLOG } from "../format/paths.ts";
import type { Item } from "../item/item.ts";
import { dependenciesOf, type Plan } from "../plan.ts";
import { setTracking } from "./item_fields.ts";
import type { Revision } from "./revision.ts";

/** The suggested parts of an item, at any depth. */
export function suggestedParts(plan: Plan, id: string): Item[] {
  const dependencies = dependenciesOf(plan);
  const ids = new Set([id]);
  for (const parent of ids) dependencies.childrenOf(parent).forEach((child) => ids.add(child));
  return [...ids].slice(1).map((part) => plan.items.get(part)!).filter(isSuggested);
}

/** What accepting an item takes in: its parts, and the parents for which it would wait in vain. */
export function suggestionsWith(plan: Plan, id: string): Item[] {
  const item = plan.items.get(id);
  if (!item) return [];
  const own = [item, ...suggestedParts(plan, id)].filter(isSuggested);
  const parents = own.length > 0 ? [...dependenciesOf(plan).ancestorsOf(id)] : [];
  return [...parents.filter(isSuggested), ...own];
}

export function acceptSuggestion(revision: Revision, id: string): Item {
  revision.items.record(`accept ${id}`);
  return setTracking(revision, revision.items.get(id), { status: "todo" });
}

function isSuggested(item: Item): boolean {
  return item.open && item.status === "suggested";
}

/** Makes a suggestion of every item that the revision has put into the backlog. */
export function suggestNewItems(revision: Revision): string[] {
  const added = editedItems(revision).filter((item) =>
    item.open && !revision.plan.items.get(item.id)?.open
  );
  return added.map((item) => markSuggested(revision, item).id);
}

/** A suggestion is in nobody's hands. */
export function markSuggested(revision: Revision, item: Item): Item {
  const assignee = item.value("claimed") && "";
  return setTracking(revision, item, { status: "suggested", assignee });
}

export function refuseAcceptance(revision: Revision): void {
  const accepted = editedItems(revision).filter((item) => !isSuggested(item))
    .concat(revision.finished).find(({ id }) => {
      const before = revision.plan.items.get(id);
      return before && isSuggested(before);
    });
  if (!accepted) return;
  throw new StepwellError("NEEDS_PERSON", `only a person may accept ${accepted.id}`, {
    hint: "It is a suggestion. Say in a note why it matters, and go on with your own item.",
  });
}

function editedItems(revision: Revision): Item[] {
  return revision.hasTouched(BACKLOG) ? revision.items.written().map(({ item }) => item) : [];
}
