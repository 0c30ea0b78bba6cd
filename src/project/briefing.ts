/** What a worker needs to start on an item that it has claimed. */
import { cut } from "../base/words.ts";
import type { Claimed } from "../plan/edit/claims.ts";
import type { Priority } from "../plan/format/vocabulary.ts";
import { CLAIM_KEYS } from "../plan/item/field_table.ts";
import { descriptionOf, type Item } from "../plan/item/item.ts";
import type { State } from "../plan/item/state.ts";
import type { Plan } from "../plan/plan.ts";
import { phaseLabel } from "../plan/progress/phase.ts";
import { criteriaOf, type CriterionView, notesOf, type NoteView } from "../plan/query/item_view.ts";

export interface Briefing {
  id: string;
  assignee: string;
  /** Whether it was held already, so that nothing changed. */
  resumed: boolean;
  /** Set if it is held in another worktree than this one. */
  worktree?: string;
  /** Why it was chosen, unless it was named. */
  reason?: string;
  /** `text` is its body, with all its fields. */
  item: { id: string; title: string; priority: Priority; state: State; text: string };
  /** The step that cites it. */
  step?: { step: string; name: string; phase: string; goal?: string };
  /** What it depended on, and how that ended. */
  doneNotes: DoneNote[];
  /** How many more there are; `show` gives each. */
  omittedNotes?: number;
}

/** A briefing whose item comes in its parts. Over MCP each criterion and note is one text. */
export interface Started extends Briefing {
  /** `text` is the body without the claim, the criteria and the notes. */
  item: Briefing["item"] & {
    criteria: (CriterionView | string)[];
    notes: (NoteView | string)[];
    /** The pipeline steps that `done` will run. */
    check: readonly string[];
  };
}

export interface DoneNote {
  id: string;
  title: string;
  state: "done" | "removed";
  note?: string;
}

/** In characters: one name or title, a goal or note, and all notes together as JSON. */
const ROOM = {
  tight: { name: 60, text: 160, notes: 480 },
  short: { name: 80, text: 240, notes: 740 },
  full: { name: 1000, text: 4000, notes: 20_000 },
};

/** Unless it is `full`, it has a fixed size beyond the item's own text. */
export function briefingOf(
  { item, state, reason, step, resumed }: Claimed,
  { plan, room: size }: { plan: Plan; room: keyof typeof ROOM },
): Briefing {
  const room = ROOM[size];
  const { id, title, priority, text } = item;
  const awaited = item.dependsOn.filter((other) => !plan.items.has(other) && plan.knows(other));
  const doneNotes: DoneNote[] = [];
  for (const other of awaited) {
    const { title, state, note } = endingOf(plan, other);
    const entry = {
      id: other,
      title: cut(title, room.name),
      state,
      note: note && cut(note, room.text),
    };
    if (JSON.stringify([...doneNotes, entry]).length > room.notes) break;
    doneNotes.push(entry);
  }
  const goal = step?.phase.texts.goal;
  return {
    id,
    assignee: (resumed ?? item).assignee ?? "",
    resumed: !!resumed,
    worktree: resumed?.worktree,
    reason,
    item: { id, title, priority, state, text },
    step: step && {
      step: step.row.step,
      name: cut(step.row.name, room.name),
      phase: cut(phaseLabel(step.phase), room.name),
      goal: goal && cut(goal, room.text),
    },
    doneNotes,
    omittedNotes: awaited.length - doneNotes.length || undefined,
  };
}

function endingOf(plan: Plan, id: string): Omit<DoneNote, "id"> {
  const item = plan.archived.get(id)?.value;
  if (item?.open) return { title: item.title, state: "removed", note: item.value("removed") };
  const entry = () => plan.indexed.get(id)?.value;
  return {
    title: item?.title ?? entry()!.summary,
    state: "done",
    note: item?.value("done") ?? entry()?.sha,
  };
}

/** An item as `start` gives it. With `isLean`, each criterion and note is one text. */
export function partsOf(
  item: Item,
  isLean: boolean,
): Pick<Started["item"], "text" | "criteria" | "notes"> {
  const [criteria, notes] = [criteriaOf(item), notesOf(item)];
  return {
    text: descriptionOf(item, ["status", "assignee", ...CLAIM_KEYS, "check"]),
    criteria: isLean ? criteria.map(criterionLine) : criteria,
    notes: isLean ? notes.map(noteLine) : notes,
  };
}

export function criterionLine(criterion: CriterionView | string): string {
  if (typeof criterion === "string") return criterion;
  return `${criterion.number} [${criterion.done ? "x" : " "}] ${criterion.text}`;
}

export function noteLine(note: NoteView | string): string {
  if (typeof note === "string") return note;
  const signature = [note.at, note.author].filter(Boolean).join(" ");
  return signature ? `${signature}: ${note.text}` : note.text;
}
