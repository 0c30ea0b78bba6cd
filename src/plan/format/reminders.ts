/**
 * Comments that stepwell leaves below a file's title while a merge is unfinished or in doubt. They
 * travel with the plan, so `validate` can tell in any clone, whatever became of the history.
 */
import { Draft } from "../../markdown/draft.ts";
import type { Source } from "../../markdown/source.ts";

/** A file that git took from one side as it was, though IDs in it have changed. */
export interface StaleReminder {
  path: string;
  /** The start of git's name for that version of the file. */
  blob: string;
  renames: ReadonlyMap<string, string>;
}

/** A note on an item that the other side of a merge has archived. */
export interface LateNote {
  id: string;
  /** Its lines, as written. */
  text: string;
}

interface Reminder {
  line: number;
  /** The whole line. */
  written: string;
  /** Its first sentence. */
  message: string;
  /** With neither of these, only a person can tell what is meant. */
  stale?: StaleReminder;
  note?: LateNote;
}

const OPENING = "<!-- stepwell: ";
const STALE = /^after a merge, (.+) \(version ([\da-f]+)\) still has (.+)$/;
const LATE =
  /^after a merge, the archived (\S+) still lacks ("(?:[ !#-[\]-\uffff]|\\["\\bfnrt]|\\u[\da-f]{4})*")$/;

export function noteReminder({ id, text }: LateNote): string {
  // Nothing in the note may end the comment or its line.
  const quoted = JSON.stringify(text)
    .replace(
      /[<>\u2028\u2029]/g,
      (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  return `${OPENING}after a merge, the archived ${id} still lacks ${quoted}. ` +
    "Run `stepwell repair --apply`. -->";
}

export function staleReminder({ path, blob, renames }: StaleReminder): string {
  const pairs = Array.from(renames, ([from, to]) => `${from} for ${to}`).join(", ");
  return `${OPENING}after a merge, ${path} (version ${blob}) still has ${pairs}. ` +
    "Run `stepwell repair --apply`. -->";
}

/** `naming` are the items and steps that name the old ID. */
export function doubtReminder(from: string, to: string, naming: readonly string[]): string {
  return `${OPENING}${naming.join(", ")} may have ${from} for ${to}. ` +
    "Check which item is meant, then delete this line. -->";
}

export function remindersIn(file: Source): Reminder[] {
  if (!file.text.includes(OPENING)) return [];
  return file.lines.flatMap(({ text: written }, index) => {
    const message = written.startsWith(OPENING) &&
      /^(.+)\. [A-Z]/.exec(written.slice(OPENING.length))?.[1];
    if (!message) return [];
    const [, path, blob = "", pairs = ""] = STALE.exec(message) ?? [];
    const renames = new Map(Array.from(pairs.matchAll(/(\w+) for (\w+)/g), ([, a, b]) => [a!, b!]));
    const stale = path ? { path, blob, renames } : undefined;
    const [, id, quoted] = LATE.exec(message) ?? [];
    const note = id ? { id, text: JSON.parse(quoted!) } : undefined;
    return { line: index + 1, written, message, stale, note };
  });
}

/** Whether this place in a line is a reminder's old ID, which no later merge may change. */
export function isOldIdInReminder(line: string, offset: number): boolean {
  return line.startsWith(OPENING) && /^\w+ for /.test(line.slice(offset));
}

/** Puts reminders below the title, unless they are there. */
export function addReminders(draft: Draft, reminders: readonly string[]): void {
  const present = new Set(draft.lines.map(({ text }) => text));
  const added = reminders.filter((reminder) => !present.has(reminder));
  if (added.length === 0) return;
  const first = draft.lines.findIndex(({ kind }) => /^h[123]$/.test(kind));
  if (draft.lines[first]?.kind === "h1") draft.insertParagraph(first + 1, added);
  else draft.insert(Math.max(first, 0), [...added, ""]);
}

export function withReminders(file: Source, reminders: readonly string[]): string {
  const draft = new Draft(file);
  addReminders(draft, reminders);
  return draft.text;
}
