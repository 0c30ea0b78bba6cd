/** Finds the items that one version of a plan calls done and an earlier one did not. */
import type { History } from "../../git/since.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import { closedIds } from "../../plan/item/closing_words.ts";
import { endingOf, waiverOf } from "../../plan/item/ending.ts";
import type { Item } from "../../plan/item/item.ts";
import { findItem, type Located, type Plan, type PlanFile } from "../../plan/plan.ts";
import { idsOfDoneSteps } from "../../plan/query/done_steps.ts";

export interface FinishedItem {
  /** As the head has it, or else as the base had it. */
  item: Item;
  /** The same item at the base, if it was there. */
  earlier: Item | undefined;
  /** Where the head has it. */
  place: { file: string; line?: number };
  /** What calls it done: its block or index line, a plan step, or a commit message. */
  by: "plan" | "step" | "commit";
}

/**
 * `unknown` has the IDs that a commit closes and no plan has. The team's plan also has what others
 * have finished meanwhile, so there only the items that are `waiting` for this branch count.
 */
export function finishedItems(
  base: Plan,
  head: Plan,
  { commits, waiting = [], isTeams }: {
    commits: History["commits"];
    waiting?: readonly string[];
    isTeams: boolean;
  },
): { finished: FinishedItem[]; unknown: string[] } {
  const finished = (isTeams ? [] : newlyDone(base, head)).map(({ file, value }): FinishedItem => ({
    item: value,
    earlier: earlierVersion(value, base, head),
    place: { file: file.path, line: value.line },
    by: "plan",
  }));
  const closed = new Set(commits.flatMap(({ message }) => closedIds(message)));
  const indexed = isTeams ? [] : [...head.indexed.keys()];
  const named = {
    plan: [...waiting, ...indexed.filter((id) => !head.archived.has(id) && !base.indexed.has(id))],
    step: isTeams ? [] : idsOfDoneSteps(base, head),
    commit: closed,
  };
  const seen = new Set(finished.map(({ item }) => item.id));
  for (const by of ["plan", "step", "commit"] as const) {
    for (const id of named[by]) {
      const wasDone = !waiting.includes(id) && !base.items.has(id) &&
        base.findArchived(id)?.open === false;
      const item = !seen.has(id) && !wasDone && (findItem(head, id) ?? base.items.get(id));
      if (!item) continue;
      seen.add(id);
      const file = head.items.has(id) ? BACKLOG : head.archived.get(id)?.file.path;
      const place = file ? { file, line: item.line } : { file: BACKLOG };
      finished.push({ item, earlier: earlierVersion(item, base, head), place, by });
    }
  }
  return { finished, unknown: [...closed].filter((id) => !head.knows(id) && !base.knows(id)) };
}

/** A block that only moved from one archive file to another is none of them. */
function newlyDone(base: Plan, head: Plan): Located<Item>[] {
  const counts = new Map<string, number>();
  const count = ({ value }: Located<Item>, change: number) => {
    const key = finishingKey(value);
    return counts.set(key, (counts.get(key) ?? 0) + change).get(key)!;
  };
  for (const block of doneBlocks(base, head)) count(block, 1);
  return doneBlocks(head, base).filter((block) => count(block, -1) < 0);
}

/** Those that `other` may not have. In the archive, only a removal is not done. */
function doneBlocks(plan: Plan, other: Plan): Located<Item>[] {
  const isRemoved = (item: Item) =>
    item.field("removed") ||
    plan.indexFiles.some(({ backlog }) =>
      backlog.entries.some(({ id, removed }) => removed && id === item.id)
    );
  return plan.itemFiles.flatMap((file) =>
    blocksBeyond(file, other.file(file.path))
      .filter((item) => !item.open || (file.path !== BACKLOG && !isRemoved(item)))
      .map((value) => ({ file, value }))
  );
}

/** An archive mostly just grows, and then what both versions have need not be read. */
function blocksBeyond(file: PlanFile, other: PlanFile): Item[] {
  if (other.text.startsWith(file.text)) return [];
  const shared = file.text.startsWith(other.text) ? other.text.length : 0;
  return file.backlog.items.filter(({ start }) => start >= shared);
}

/** Differs once an item is reopened and finished anew, but not when its text is tidied. */
function finishingKey(item: Item): string {
  const ending = endingOf(item);
  const waivers = [ending.forced, waiverOf(ending)].map((words) => words?.replace(/\W/g, ""));
  return [item.id, ...ending.proof?.runs.map(({ id }) => id) ?? [], ...waivers].join();
}

/** By its ID, unless the titles show that IDs were changed, as a merge does. */
function earlierVersion(item: Item, base: Plan, head: Plan): Item | undefined {
  const sameId = findItem(base, item.id);
  if (sameId?.title === item.title) return sameId;
  const renamed = base.backlog.items.find(({ id, title }) =>
    title === item.title && findItem(head, id)?.title !== title
  );
  const hasMovedOn = head.backlog.items.some(({ id, title }) =>
    title === sameId?.title && base.items.get(id)?.title !== title
  );
  return renamed ?? (hasMovedOn ? undefined : sameId);
}
