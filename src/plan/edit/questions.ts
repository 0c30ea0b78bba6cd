/** Blocks an item on a question, and frees it with the answer. */
import { StepwellError } from "../../base/error.ts";
import type { Item } from "../item/item.ts";
import { openQuestion } from "../item/question.ts";
import { isTaken } from "../item/state.ts";
import type { Elsewhere } from "../query/readiness.ts";
import { readinessIn } from "./current_plan.ts";
import { relabelNote, setTracking } from "./item_fields.ts";
import { addNote, type NewNote } from "./notes.ts";
import { releaseItem } from "./release_item.ts";
import type { Revision } from "./revision.ts";
import { updateProgress } from "./update_progress.ts";

/** If its latest note says just this, that note becomes the question. */
export function askQuestion(revision: Revision, item: Item, question: NewNote): Item {
  if (item.status === "suggested") {
    throw new StepwellError("NOT_READY", `${item.id} is only suggested`, {
      hint: "It waits for a person already. Leave the question as a plain note.",
    });
  }
  const says = (note?: { text: string }) => note?.text.trim() === question.text.trim();
  if (says(openQuestion(item))) return item;
  const latest = item.notes.at(-1);
  const asked = says(latest)
    ? relabelNote(revision, item, { note: latest!, key: "question" })
    : addNote(revision, item, { ...question, kind: "question" });
  revision.items.requestStamp();
  return setTracking(revision, asked, { status: "blocked" });
}

/** Lifts the item's block and its claim. Gives the item as it was, if it was claimed. */
export function answerItem(
  revision: Revision,
  { id, ...answer }: NewNote & { id: string },
  elsewhere: Elsewhere,
): Item | undefined {
  const item = revision.items.get(id);
  const readiness = readinessIn(revision, elsewhere);
  const { state, holder } = readiness.stateOf(item);
  if (state !== "blocked") {
    throw new StepwellError("NOT_BLOCKED", `${id} is not blocked: its state is ${state}`, {
      hint: `\`stepwell note ${id} "…"\` leaves a note on any item.`,
    });
  }
  if (holder?.worktree) {
    throw new StepwellError("ALREADY_CLAIMED", `${id} is blocked in another worktree`, {
      hint: `Answer it there, with --root ${holder.worktree}.`,
    });
  }
  addNote(revision, item, { ...answer, kind: "answer" });
  const released = isTaken(item) ? releaseItem(revision, { id }, elsewhere) : undefined;
  if (item.status === "blocked") setTracking(revision, revision.items.get(id), { status: "todo" });
  const step = readiness.stepOf(id);
  if (step?.row.status === "⛔") {
    updateProgress(revision, { phase: step.phase.name, steps: [step.row.step], status: "⬜" });
  }
  revision.items.record(`answer ${id}`);
  return released;
}
