/** Notes on an item, among them the question that blocks it and the answer that frees it. */
import { StepwellError } from "../../base/error.ts";
import type { Note } from "../item/body_parts.ts";
import { type Item, openQuestion, textsOf } from "../item/item.ts";
import { type GivenSignature, writeSignature } from "../item/signature.ts";
import { isTaken } from "../item/state.ts";
import type { Elsewhere } from "../query/readiness.ts";
import { bodyLines } from "./caller_text.ts";
import { readinessIn } from "./current_plan.ts";
import { confirmReadsBack } from "./file_revision.ts";
import { fieldLine, relabelNote, setTracking, withBullets } from "./item_fields.ts";
import { releaseItem } from "./release_item.ts";
import type { Revision } from "./revision.ts";
import { updateProgress } from "./update_progress.ts";

export interface NewNote {
  text: string;
  author?: string;
  kind?: Note["kind"];
  /** By default the revision's time. */
  at?: GivenSignature["at"];
}

/** Adds a note at the end of the body. The lines of a long one are indented below its date. */
export function addNote(revision: Revision, item: Item, { text, author, at, kind }: NewNote): Item {
  const given = text.trimEnd().toWellFormed().replace(/\r\n?/g, "\n").replace(/^\s*\n/, "");
  if (given === "") {
    throw new StepwellError("INVALID_TEXT", "missing text", { hint: "A note cannot be blank." });
  }
  const signed = `${writeSignature({ at: at ?? revision.now, by: author })} —`;
  const isShort = !given.includes("\n");
  const value = isShort ? `${signed} ${given.trim()}` : signed;
  const below = isShort ? [] : bodyLines(given).map((line) => line && `  ${line}`);
  const lines = [fieldLine(revision, item, { key: kind ?? "note", value }), ...below];
  const noted = revision.items.rewrite(item, withBullets(revision, textsOf(item), lines));
  confirmReadsBack("the note", noted.notes.at(-1)?.text.trim(), given.trim());
  return noted;
}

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
