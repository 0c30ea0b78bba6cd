/** What an import says about all that it could not carry over as it was. */
import { quote } from "../../base/error.ts";

/** From the gravest down. A loss is something that the plan will not know or act on. */
export const NOTE_KINDS = {
  unread: { isLoss: true, heading: "Looks like a task, but is not imported" },
  lostLink: { isLoss: true, heading: "Links that could not be made" },
  leftOut: { isLoss: true, heading: "Left out" },
  guessed: { isLoss: true, heading: "Not understood, or understood in part" },
  finishedSince: { isLoss: false, heading: "Finished in the source, but still open here" },
  changedSince: { isLoss: false, heading: "Changed in the source since the last import" },
  heldBack: { isLoss: false, heading: "Blocked here, as the source holds them back" },
  source: { isLoss: false, heading: "About the source" },
  converted: { isLoss: false, heading: "Carried over in another form" },
  keptAsText: { isLoss: false, heading: "Kept as text" },
} as const;
type NoteKind = keyof typeof NOTE_KINDS;

export interface Note {
  kind: NoteKind;
  message: string;
  /** The source's ID of the task that it is about. */
  id?: string;
}

/** Takes a note. */
export type Warn = (kind: NoteKind, message: string) => void;

/** The notes of one kind. */
export interface NoteGroup {
  kind: NoteKind;
  heading: string;
  isLoss: boolean;
  count: number;
}

export function warnInto(notes: Note[]): Warn {
  return (kind, message) => void notes.push({ kind, message });
}

/** Takes notes about one task. Each message continues a sentence that starts with its name. */
export function warnAbout(notes: Note[], { id, name = id }: { id: string; name?: string }): Warn {
  return (kind, message) => void notes.push({ kind, id, message: `${name} ${message}` });
}

export function milestoneNote({ name }: { name: string }): Note {
  return { kind: "converted", message: `the milestone ${quote(name)} becomes a view` };
}

/** The messages, sorted by kind, and how many of them in turn belong to each kind. */
export function groupNotes(notes: readonly Note[]): { messages: string[]; groups: NoteGroup[] } {
  const kinds = (Object.keys(NOTE_KINDS) as NoteKind[])
    .map((kind) => ({ kind, own: notes.filter((note) => note.kind === kind) }))
    .filter(({ own }) => own.length > 0);
  return {
    messages: kinds.flatMap(({ own }) => own.map(({ message }) => message)),
    groups: kinds.map(({ kind, own }) => ({ kind, ...NOTE_KINDS[kind], count: own.length })),
  };
}
