/** Gives a claimed item back, along with the step that starting it set running. */
import { StepwellError } from "../../base/error.ts";
import { fold } from "../format/vocabulary.ts";
import type { Item } from "../item/item.ts";
import { readLanding } from "../item/landing.ts";
import { isTaken } from "../item/state.ts";
import { stepsOfItems } from "../progress/item_steps.ts";
import { citedIds } from "../progress/steps.ts";
import type { Elsewhere } from "../query/readiness.ts";
import { currentPlan, readinessIn } from "./current_plan.ts";
import { setField, setTracking } from "./item_fields.ts";
import type { Revision } from "./revision.ts";
import { updateProgress } from "./update_progress.ts";

/** Gives the item as it was while claimed. With `assignee`, only that one's claim is released. */
export function releaseItem(
  revision: Revision,
  { id, assignee }: { id: string; assignee?: string },
  elsewhere: Elsewhere,
): Item {
  const item = revision.items.get(id);
  if (!isTaken(item) && !item.assignee) {
    const { holder, obstacle } = readinessIn(revision, elsewhere).stateOf(item);
    throw new StepwellError("NOT_CLAIMED", `${id} ${holder ? obstacle!.text : "is not claimed"}`, {
      hint: elsewhere.taken.get(id)?.item
        ? "Release it there: give that folder as the root."
        : "`stepwell status` lists the claims.",
    });
  }
  if (assignee && item.assignee && fold(assignee) !== fold(item.assignee)) {
    throw new StepwellError("ALREADY_CLAIMED", `${id} is claimed by ${item.assignee}`, {
      hint: "To release it all the same, leave the assignee out.",
    });
  }
  const branch = readLanding(item)?.branch;
  if (branch) {
    revision.warnings.push(`${id} was done, and no longer waits for ${branch} to land.`);
  }
  setTracking(revision, stopStep(revision, item, elsewhere), {
    status: item.status === "blocked" || item.status === "suggested" ? undefined : "todo",
    assignee: "",
  });
  revision.items.record(`release ${id}`);
  return item;
}

/**
 * Sets back the step that `start` set running for this item. While another of the step's items is
 * claimed, that one takes it over. A step that someone set running by hand stays as it is.
 */
export function stopStep(revision: Revision, item: Item, elsewhere?: Elsewhere): Item {
  const started = item.value("startedStep");
  if (!started) return item;
  const { items, progress } = currentPlan(revision);
  const step = stepsOfItems(progress).get(item.id)?.open.find(({ row }) => row.step === started);
  if (step?.row.status === "🔄" && started !== elsewhere?.flowStep) {
    const heir = citedIds(step.row, step.phase).map((id) => items.get(id)).find((other) =>
      other?.open && other.id !== item.id && isTaken(other) && !elsewhere?.released.has(other)
    );
    if (heir) setField(revision, heir, { key: "startedStep", value: started });
    else updateProgress(revision, { phase: step.phase.name, steps: [started], status: "⬜" });
  }
  return setField(revision, item, { key: "startedStep", value: "" });
}
