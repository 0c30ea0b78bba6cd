/**
 * That an item waits on a branch of `--onto` is an uncommitted change to the plan, which git can
 * discard. The history still has it, so its work need not be done again.
 */
import { fatesOn } from "../../landing/branch_fates.ts";
import { editCriteria } from "../../plan/edit/criteria.ts";
import { setField, setTracking } from "../../plan/edit/item_fields.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import { type Waiting, waitingItems } from "../../plan/item/landing.ts";
import { Plan } from "../../plan/plan.ts";
import type { Caller } from "../../project/caller.ts";
import { pastChanges, recordedChange } from "../../store/journal/history.ts";
import { loadPlan } from "../../store/plan/load.ts";
import type { WorkFolder } from "../state/work_folder.ts";
import { edit } from "./writes.ts";

type Place = { caller: Caller; folder: WorkFolder };

/** The items that are to do although their work is merged or still waits, as they last stood. */
export async function lostLandings({ caller, folder }: Place): Promise<Waiting[]> {
  const landed = folder.jobs().filter(({ stage, onto }) => stage === "landed" && onto);
  if (landed.length === 0) return [];
  const { items } = await loadPlan(caller.planRoot);
  const lost: Waiting[] = [];
  for (const { id, onto } of landed.filter(({ id }) => items.get(id)?.status === "todo")) {
    const last = lastWaiting(caller.planRoot, id);
    // After a revert of the plan, its ID may have gone to another item.
    if (!last || last.item.title !== items.get(id)!.title) continue;
    const [fate] = await fatesOn(onto!, { folders: caller, waiting: [last] });
    if (fate === "merged" || fate === "waits") lost.push(last);
  }
  return lost;
}

/** Puts them back in review, with the ticks that their work had earned. */
export async function restoreLandings(place: Place): Promise<void> {
  const lost = await lostLandings(place);
  if (lost.length === 0) return;
  const summary = `restore the landing of ${lost.map(({ item }) => item.id).join(", ")}`;
  await edit({ run: place, job: { actor: "stepwell" } }, { summary }, (revision) => {
    for (const { item: was } of lost) {
      let item = revision.plan.items.get(was.id);
      if (item?.status !== "todo") continue;
      const met = was.criteria.filter(({ done }) => done).map(({ text }) => text);
      const tick = item.criteria.filter(({ text }) => met.includes(text))
        .map(({ number }) => String(number));
      item = editCriteria(revision, item, { tick });
      item = setTracking(revision, item, { status: "review" });
      setField(revision, item, { key: "landing", value: was.value("landing")! });
    }
  });
}

/** Gives nothing if a command has ended the wait, as `release` does on purpose. */
function lastWaiting(root: string, id: string): Waiting | undefined {
  const waitingIn = (text = "") =>
    waitingItems(new Plan([[BACKLOG, text]])).find(({ item }) => item.id === id);
  for (const { record } of pastChanges(root)) {
    const file = record?.files.find(({ path }) => path === BACKLOG);
    if (!file) continue;
    const { before, after } = recordedChange(file);
    const waiting = waitingIn(after);
    if (waiting || waitingIn(before)) return waiting;
  }
  return undefined;
}
