/** What a worker needs to start on an item that it has claimed. */
import { cut } from "../base/words.ts";
import type { Claimed } from "../plan/edit/claims.ts";
import type { Priority } from "../plan/format/vocabulary.ts";
import { endingOf, writeEnding } from "../plan/item/ending.ts";
import { CLAIM_KEYS, type FieldKey } from "../plan/item/field_table.ts";
import { descriptionOf, type Item } from "../plan/item/item.ts";
import { readLanding } from "../plan/item/landing.ts";
import type { State } from "../plan/item/state.ts";
import { findItem, type Plan } from "../plan/plan.ts";
import { phaseLabel } from "../plan/progress/phase.ts";
import { partsOfItem } from "../plan/query/family.ts";
import { criteriaOf, type CriterionView, notesOf, type NoteView } from "../plan/query/item_view.ts";
import { type Stated, withStates } from "../plan/query/readiness.ts";

/** The items around one, as far as they bear on its work. */
export interface Relations {
  /** The item that it is part of. Its text often has the goal and the limits of the whole. */
  parent?: Stated<{ id: string; title: string; text: string }>;
  /** The parent's other parts. One that `isDelivered` is done, or only waits to land. */
  siblings?: Stated<{ id: string; title: string; isDelivered?: boolean }>[];
  /** What it depended on, and how that ended. */
  doneNotes: DoneNote[];
  /** How many more there are; `show` gives each. */
  omittedNotes?: number;
}

export interface Briefing extends Relations {
  id: string;
  assignee: string;
  /** Whether it was held already, so that nothing changed. */
  resumed: boolean;
  /** Set if it is held in another worktree than this one. */
  worktree?: string;
  /** Why it was chosen, unless it was named. */
  reason?: string;
  /** The branches to start from, since they have code that it needs and the trunk lacks. */
  buildOn?: string[];
  /** `text` is its body, with all its fields. */
  item: { id: string; title: string; priority: Priority; state: State; text: string };
  /** The step that cites it. */
  step?: { step: string; name: string; phase: string; goal?: string };
}

/** A briefing whose item comes in its parts. Over MCP each criterion and note is one text. */
export interface Started extends Briefing {
  /** `text` is the body without the claim, the criteria and the notes. */
  item: Briefing["item"] & {
    criteria: (CriterionView | string)[];
    notes: (NoteView | string)[];
    /** The pipeline steps that `done` will run. */
    check: readonly string[];
    /** The command of each, by its name. */
    commands?: Record<string, string>;
  };
}

export interface DoneNote {
  id: string;
  title: string;
  /** In `review`, it only waits to land. */
  state: "done" | "removed" | "review";
  note?: string;
  commit?: string;
  /** The first of the files that the commit changed, and how many more there are. */
  files?: string[];
  omittedFiles?: number;
}

/** In characters: one name or title, a goal or note, all notes as JSON, and the parent's text. */
const ROOM = {
  tight: { name: 60, text: 160, notes: 480, parent: 1200, siblings: 6 },
  short: { name: 80, text: 240, notes: 740, parent: 240, siblings: 0 },
  full: { name: 1000, text: 4000, notes: 20_000, parent: 20_000, siblings: 50 },
};

/** The fields that steer the plan, and say nothing about the work. */
const BOOKKEEPING: readonly FieldKey[] = [
  ...CLAIM_KEYS,
  ...["status", "assignee", "check", "expect", "droppedCheck", "parent", "dependsOn"] as const,
  ...["defer", "landing", "formerly", "archivedFrom"] as const,
];

interface Extent {
  plan: Plan;
  room: keyof typeof ROOM;
}

/** Unless it is `full`, it has a fixed size beyond the item's own text. */
export function briefingOf(
  { item, state, reason, step, resumed, buildOn, readiness }: Claimed,
  extent: Extent,
): Briefing {
  const room = ROOM[extent.room];
  const { id, title, priority, text } = item;
  const { parent, siblings, ...relations } = relationsOf(item, extent);
  const reading = { plan: extent.plan, readiness };
  const goal = step?.phase.texts.goal;
  return {
    id,
    assignee: (resumed ?? item).assignee ?? "",
    resumed: !!resumed,
    worktree: resumed?.worktree,
    reason,
    buildOn,
    item: { id, title, priority, state, text },
    step: step && {
      step: step.row.step,
      name: cut(step.row.name, room.name),
      phase: cut(phaseLabel(step.phase), room.name),
      goal: goal && cut(goal, room.text),
    },
    parent: parent && withStates([parent], reading)[0],
    siblings: siblings && withStates(siblings, reading),
    ...relations,
  };
}

export function relationsOf(item: Item, { plan, room: size }: Extent): Relations {
  const room = ROOM[size];
  const ended = item.dependsOn.flatMap((id) => doneNoteOn(id, plan) ?? []);
  const doneNotes: DoneNote[] = [];
  for (const { title, note, ...rest } of ended) {
    const entry = { ...rest, title: cut(title, room.name), note: note && cut(note, room.text) };
    if (JSON.stringify([...doneNotes, entry]).length > room.notes) break;
    doneNotes.push(entry);
  }
  const parent = item.parent ? findItem(plan, item.parent) : undefined;
  const parts = parent && room.siblings > 0 ? partsOfItem(parent.id, plan) : [];
  const siblings = parts.filter(({ id }) => id !== item.id).slice(-room.siblings).map((part) => ({
    id: part.id,
    title: cut(part.title, room.name),
    isDelivered: !part.open || !!readLanding(part) || undefined,
  }));
  return {
    parent: parent && {
      id: parent.id,
      title: cut(parent.title, room.name),
      text: cut(workText(parent), room.parent),
    },
    siblings: siblings.length > 0 ? siblings : undefined,
    doneNotes,
    omittedNotes: ended.length - doneNotes.length || undefined,
  };
}

/** An item that waits only for its branch to be merged can be built on too. */
function doneNoteOn(id: string, plan: Plan): DoneNote | undefined {
  const open = plan.items.get(id);
  if (open) {
    const landing = readLanding(open);
    const note = landing && writeEnding(landing.ending);
    return landing && { id, title: open.title, state: "review", note, commit: landing.commit };
  }
  const item = plan.archived.get(id)?.value;
  if (item?.open) return { id, title: item.title, state: "removed", note: item.value("removed") };
  const entry = plan.indexed.get(id)?.value;
  return (item || entry) && {
    id,
    title: item?.title ?? entry!.summary,
    state: "done",
    note: item?.value("done") ?? entry?.sha,
    commit: item && endingOf(item).commit,
  };
}

/** The whole of an item but for its bookkeeping: its text, its criteria and its notes. */
export function workText(item: Item): string {
  const criteria = item.criteria.map(({ number, done, text }) =>
    `${number}. [${done ? "x" : " "}] ${text}`
  );
  const notes = notesOf(item).map((note) => `- ${noteLine(note).replaceAll("\n", "\n  ")}`);
  return [
    descriptionOf(item, BOOKKEEPING),
    criteria.length > 0 && `Criteria:\n${criteria.join("\n")}`,
    notes.length > 0 && `Notes:\n${notes.join("\n")}`,
  ].filter(Boolean).join("\n\n");
}

/** "1a2b3c4: src/a.ts, src/b.ts and 3 more" */
export function commitLine({ commit, files = [], omittedFiles }: DoneNote): string | undefined {
  const more = omittedFiles ? ` and ${omittedFiles} more` : "";
  return commit && files.length > 0 ? `${commit}: ${files.join(", ")}${more}` : undefined;
}

/** An item as `start` gives it. With `isLean`, each criterion and note is one text. */
export function partsOf(
  item: Item,
  isLean: boolean,
): Pick<Started["item"], "text" | "criteria" | "notes"> {
  const [criteria, notes] = [criteriaOf(item), notesOf(item)];
  return {
    text: descriptionOf(item, BOOKKEEPING),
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
