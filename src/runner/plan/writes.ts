/** What the runner itself writes to the plan. Each of these may be repeated after a crash. */
import { StepwellError } from "../../base/error.ts";
import { claimItem } from "../../plan/edit/claims.ts";
import { readinessIn } from "../../plan/edit/current_plan.ts";
import { setField, setTracking } from "../../plan/edit/item_fields.ts";
import { addNote, askQuestion } from "../../plan/edit/notes.ts";
import type { Revision } from "../../plan/edit/revision.ts";
import type { ItemStatus } from "../../plan/format/vocabulary.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Plan } from "../../plan/plan.ts";
import { recordReleases, surveyClaims } from "../../project/claims.ts";
import { writePlan, type WriteRequest } from "../../project/write.ts";
import type { Siblings } from "../../store/plan/siblings.ts";
import type { Job } from "../state/job.ts";
import type { Run, Task } from "../task/task.ts";

/** Why the item is no longer the job's, if it is not. An agent's own `done` may set `review`. */
export function withdrawal({ id, actor }: Job, plan: Plan): string | undefined {
  const item = plan.items.get(id);
  if (!item?.open) return "it was finished or removed";
  if (item.status === "blocked") return "it was blocked";
  if (item.status === "suggested") return "it is only suggested now";
  return item.assignee === actor && item.status !== "todo" ? undefined : "it was released";
}

export async function edit<Facts>(
  { run, job }: { run: Pick<Run, "caller">; job: Pick<Job, "actor"> },
  { summary, ...request }: WriteRequest & { summary: string },
  planner: (revision: Revision, siblings: Siblings) => Facts,
): Promise<Facts> {
  const caller = { ...run.caller, signal: undefined, actorName: job.actor };
  const write = await writePlan({ ...request, dryRun: false }, caller, (revision, siblings) => ({
    facts: planner(revision, siblings),
    summary,
    outcomes: [],
  }));
  return write.facts;
}

/** Gives the item, or nothing if someone else was quicker. */
export async function claim(task: Task): Promise<Item | undefined> {
  const { id, actor, assignedTo, resumeAt, onto } = task.job;
  const survey = await surveyClaims(task.run.caller);
  try {
    return await edit(task, { summary: `claim ${id}` }, (revision, siblings) => {
      const elsewhere = survey(revision.plan, siblings);
      const item = revision.items.get(id);
      if (item.assignee === actor && item.status === "doing") return item;
      const readiness = readinessIn(revision, elsewhere).onTopOf(onto);
      const { state } = readiness.stateOf(item);
      if (state !== "ready" && !(state === "review" && resumeAt === "land")) return undefined;
      return claimItem(
        revision,
        { id, actor: { name: assignedTo ?? actor, assignee: actor } },
        elsewhere,
        readiness,
      ).item;
    });
  } catch (error) {
    const isGone = error instanceof StepwellError &&
      ["ALREADY_CLAIMED", "NOT_READY", "ALREADY_ARCHIVED", "UNKNOWN_ITEM"].includes(error.code);
    if (isGone) return undefined;
    throw error;
  }
}

/** Ends the job's claim, and leaves a note. An item that is now someone else's only gets the note. */
export async function handBack(
  task: { run: Pick<Run, "caller">; job: Job },
  status: ItemStatus | undefined,
  note?: string,
): Promise<void> {
  const { id, actor, assignedTo, question } = task.job;
  const released = await edit(task, { summary: `release ${id}` }, (revision) => {
    const held = revision.plan.items.get(id);
    if (!held?.open) return undefined;
    let item = held;
    const isOwn = item.assignee === actor;
    if (isOwn || (!item.assignee && item.status === "review" && status)) {
      const kept = item.status === "blocked" || item.status === "suggested" ? undefined : status;
      // With a name on it, an item in review would count as claimed.
      const assignee = status === "review" ? "" : assignedTo ?? "";
      item = setTracking(revision, item, { status: kept, assignee });
      item = setField(revision, item, { key: "claimed", value: "" });
    }
    if (question && isOwn && status === "blocked") {
      item = askQuestion(revision, item, { text: question, author: actor });
    }
    if (note && item.notes.at(-1)?.text.trim() !== note) {
      addNote(revision, item, { text: note, author: actor });
    }
    revision.items.requestStamp();
    return isOwn ? held : undefined;
  });
  if (released) await recordReleases(task.run.caller.planRoot, [released]);
}
