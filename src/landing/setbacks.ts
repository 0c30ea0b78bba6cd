/** Writes into the plan what has gone wrong on the way to the trunk, so that every clone shows it. */
import { StepwellError } from "../base/error.ts";
import { setField } from "../plan/edit/item_fields.ts";
import { addNote } from "../plan/edit/notes.ts";
import { reopenItem } from "../plan/edit/reopen_item.ts";
import { endingOf } from "../plan/item/ending.ts";
import { readLanding, writeLanding } from "../plan/item/landing.ts";
import { archivedTagReader } from "../plan/lists/tags.ts";
import { finishedItems } from "../plan/query/board.ts";
import type { Caller } from "../project/caller.ts";
import { writePlan } from "../project/write.ts";
import { TAG_LIST } from "../store/lists/plan_lists.ts";
import { loadPlan } from "../store/plan/load.ts";
import type { RemoteTrunk } from "../store/plan/store.ts";
import { closedBy, type News, recordOf } from "./arrivals.ts";

export interface Reopened {
  id: string;
  title: string;
  /** The trunk's commit that has taken its code back. */
  commit: string;
}

/** Reopens the items whose code has been reverted, which holds their dependents back again. */
export async function reopenReverted(
  { search: { line, reverts } }: News,
  { dryRun, remote }: { dryRun?: boolean; remote: RemoteTrunk },
  caller: Caller,
): Promise<Reopened[]> {
  // By a commit's short ID, and by the ID of an item that it closes.
  const places = new Map(
    line.commits.flatMap((_, place) =>
      line.broughtAt(place).flatMap(({ id, message }) => [id.slice(0, 7), ...closedBy(message)])
        .map((key) => [key, place] as const)
    ),
  );
  const landed = finishedItems(await loadPlan(caller.planRoot)).flatMap((item) => {
    const { commit } = item.written.includes("landed in") ? endingOf(item) : {};
    const place = places.get(commit?.slice(0, 7) ?? item.id);
    return place === undefined ? [] : { item, commit: line.commits[place]!.id, place };
  });
  const reopened: Reopened[] = [];
  for (const { item: { id, title }, commit, place } of landed.reverse()) {
    const revert = await reverts.of(place);
    if (revert === undefined) continue;
    // One item's very job may be to take out what another has put in for a while.
    if (!reverts.isCalledOne(revert) && landed.some(({ place }) => place === revert)) continue;
    // Whoever has finished it again since knew of the revert.
    const record = (await remote.planSubjects(` ${id}, landed in`)).at(-1);
    if (record?.startsWith(recordOf("reopen", id, commit))) continue;
    const by = line.commits[revert]!.id;
    try {
      await writePlan({ dryRun }, caller, (revision) => {
        const presentTags = archivedTagReader(TAG_LIST.read(caller.planRoot));
        const item = reopenItem(revision, { id, presentTags });
        addNote(revision, item, { text: `Its code was reverted in ${by.slice(0, 7)}.` });
        const summary = `${recordOf("reopen", id, commit)} and reverted`;
        return { facts: {}, summary, outcomes: [] };
      });
      reopened.push({ id, title, commit: by });
    } catch (error) {
      if (!(error instanceof StepwellError && error.code === "NOT_ARCHIVED")) throw error;
    }
  }
  return reopened;
}

export async function recordDoubts({ doubts }: News, caller: Caller): Promise<void> {
  if (doubts.length === 0) return;
  await writePlan({ dryRun: false }, caller, (revision) => {
    for (const { item: { id }, landing: seen, doubt } of doubts) {
      const item = revision.plan.items.get(id);
      const landing = item && readLanding(item);
      if (!landing || landing.commit !== seen.commit) continue;
      const value = writeLanding({ ...landing, doubt }, landing.ending);
      setField(revision, revision.items.get(id), { key: "landing", value });
    }
    const ids = doubts.map(({ item }) => item.id).join(", ");
    return { facts: {}, summary: `note what is known of ${ids}`, outcomes: [] };
  });
}
