/** Tells what happened to items by comparing two versions of the files that hold them. */
import { scanFragment } from "../../markdown/lines.ts";
import { BACKLOG } from "../format/paths.ts";
import type { Note } from "../item/body_parts.ts";
import { Item } from "../item/item.ts";
import {
  hasEnded,
  isTaken,
  type Placed,
  splitAssignee,
  type Status,
  writtenStatus,
} from "../item/state.ts";
import type { PlanFile } from "../plan.ts";

export type EventKind =
  | "added"
  | "started"
  | "noted"
  | "ticked"
  | "edited"
  | "blocked"
  | "unblocked"
  | "submitted"
  | "released"
  | "finished"
  | "removed"
  | "reopened"
  | "commit";

/** What the text alone says of an event. Only claims, notes and finishes say when and by whom. */
export interface Happening {
  id: string;
  kind: EventKind;
  title: string;
  /** The note, the reason, the criterion or the commit's subject. */
  text?: string;
  at?: string;
  by?: string;
}

const UNKNOWN_ACTOR = "unknown";

type Facts = Omit<Happening, "id" | "title">;

/** The versions may be excerpts, as long as both hold the same stretches of the same files. */
export function happeningsBetween(
  before: readonly PlanFile[],
  after: readonly PlanFile[],
): Happening[] {
  const [old, current] = [itemsOf(before), itemsOf(after)];
  const happenings: Happening[] = [];
  const report = ({ item: { id, title } }: Placed, facts: readonly Facts[]) => {
    for (const fact of facts) happenings.push({ id, title, ...fact });
  };
  for (const [id, now] of current) {
    const was = old.get(id) ?? formerSelf(now, old, current);
    if (was) old.delete(was.item.id);
    if (was?.isArchived === now.isArchived && was.item.written === now.item.written) continue;
    report(now, changesOf(was, was ? now : apart(now)));
  }
  // What left no block behind was taken out by hand, perhaps for a line in the index.
  for (const [id, was] of old) {
    if (hasEnded(writtenStatus(was))) continue;
    const isDone = after.some(({ backlog }) =>
      backlog.entries.some((entry) => entry.id === id && !entry.removed)
    );
    report(was, [{ kind: isDone ? "finished" : "removed" }]);
  }
  return happenings;
}

/** A copy that is soon freed. One change can add 50,000 items, and their file would keep each line. */
function apart({ item, isArchived }: Placed): Placed {
  return { item: Item.of(scanFragment(item.raw.split("\n"), "\n"), item.section), isArchived };
}

/** The first item with each ID, an open one before an archived one. */
function itemsOf(files: readonly PlanFile[]): Map<string, Placed> {
  const items = new Map<string, Placed>();
  for (const { path, backlog } of files) {
    const isArchived = path !== BACKLOG;
    for (const [id, item] of backlog.byId) {
      if (!isArchived || !items.has(id)) items.set(id, { item, isArchived });
    }
  }
  return items;
}

/** The item under the ID that it had before it was renumbered. */
function formerSelf(
  { item }: Placed,
  old: ReadonlyMap<string, Placed>,
  current: ReadonlyMap<string, Placed>,
): Placed | undefined {
  const id = item.value("formerly");
  return id === undefined || current.has(id) ? undefined : old.get(id);
}

function changesOf(was: Placed | undefined, now: Placed): Facts[] {
  const [old, { item }] = [was?.item, now];
  const [from, to] = [was ? writtenStatus(was) : "todo", writtenStatus(now)];
  const notes = newNotes(old, item);
  const facts: Facts[] = [];
  if (!old) facts.push({ kind: "added" });
  if (hasEnded(from) && !hasEnded(to)) facts.push({ kind: "reopened" });
  const claimed = item.value("claimed");
  const isNewClaim = claimed !== undefined && claimed !== old?.value("claimed");
  if (isNewClaim) {
    facts.push({
      kind: "started",
      at: claimed,
      by: item.assignee && splitAssignee(item.assignee).name,
    });
  } else if (to === "doing" && (from === "todo" || from === "review")) {
    facts.push({ kind: "started" });
  }
  for (const { at, author, text } of notes) facts.push({ kind: "noted", at, by: author, text });
  if (old) { for (const text of newlyTicked(old, item)) facts.push({ kind: "ticked", text }); }
  if (from === "blocked" && to !== from && !hasEnded(to)) facts.push({ kind: "unblocked" });
  // An import brings items that ended elsewhere, and only their own text can say when and by whom.
  const endedElsewhere = !old && hasEnded(to) && item.work.source;
  if (to !== from && (!endedElsewhere || item.finished)) {
    const by = item.finished?.by ?? (endedElsewhere ? UNKNOWN_ACTOR : undefined);
    facts.push(
      ...arrivalAt(to, item, notes).map((fact) =>
        hasEnded(to) ? { ...fact, ...item.finished, by } : fact
      ),
    );
  }
  if (old && !hasEnded(from) && !hasEnded(to) && isTaken(old) && !isTaken(item)) {
    // Being blocked or submitted says more than that the claim ended with it.
    if (to === "todo" || to === from && !item.assignee && old.assignee) {
      facts.push({ kind: "released" });
    }
  }
  const isEdited = facts.length === 0 && !hasEnded(to) && wordsOf(old!) !== wordsOf(item);
  return isEdited ? [{ kind: "edited" }] : facts;
}

function arrivalAt(status: Status, item: Item, notes: readonly Note[]): Facts[] {
  if (status === "blocked") return [{ kind: "blocked", text: notes.at(-1)?.text }];
  if (status === "review") return [{ kind: "submitted" }];
  if (status === "removed") return [{ kind: "removed", text: item.value("removed") }];
  return status === "done" ? [{ kind: "finished", text: item.value("done") }] : [];
}

/** A note that was only reworded or wrapped anew is not a new one. */
function newNotes(old: Item | undefined, item: Item): Note[] {
  const [known, { notes }] = [old?.notes ?? [], item];
  if (notes.length <= known.length) return [];
  const keyOf = ({ at, text }: Note) => `${at} ${lettersOf(text)}`;
  const keys = new Set(known.map(keyOf));
  const fresh = notes.filter((note) => !keys.has(keyOf(note)));
  return (fresh.length > 0 ? fresh : notes).slice(known.length - notes.length);
}

function newlyTicked(old: Item, item: Item): string[] {
  const open = new Set(old.criteria.filter(({ done }) => !done).map(({ text }) => lettersOf(text)));
  return item.criteria.filter(({ done, text }) => done && open.has(lettersOf(text)))
    .map(({ text }) => text);
}

/** What the item says apart from its notes. */
function wordsOf({ block, notes }: Item): string {
  const isInNote = (at: number) =>
    notes.some(({ index, count }) => at >= index && at < index + count);
  return lettersOf(block.filter((_, at) => !isInNote(at)).map(({ text }) => text).join(""));
}

/** Without the spaces and marks that a formatter or another line end would change. */
export function lettersOf(text: string): string {
  return text.replace(/[\s*_+\\|-]+/g, "");
}
