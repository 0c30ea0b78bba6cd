/** Edits a list whose entries go by a name: the tags, the views or the user's projects. */
import { quote, StepwellError } from "../../base/error.ts";
import { findNamed, type Kind, LIST_COMMANDS, type Named, requireNamed } from "../lists/names.ts";
import { requiredTitle } from "./caller_text.ts";

const DONE = { add: "Added", update: "Updated", rename: "Renamed", delete: "Deleted" };

/** A change to one entry. */
export interface ListEdit<T> {
  /** The whole list afterwards. */
  entries: readonly T[];
  entry: T;
  /** For the history, such as "add view Launch". */
  summary: string;
  /** What now holds, such as "Added the view Launch". */
  outcome: string;
  /** The open items that change with it. */
  ids?: string[];
}

export class ListEditor<T extends Named> {
  /** `implied` entries exist without being stored, as a tag does that an item carries. */
  constructor(
    private readonly kind: Kind,
    readonly entries: readonly T[],
    private readonly implied: readonly T[] = [],
  ) {}

  require(name: string): T {
    return requireNamed(this.kind, [...this.entries, ...this.implied], name);
  }

  add(name: string, make: (name: string) => T): ListEdit<T> {
    const entry = make(this.#freeName(name, this.entries));
    return { entries: [...this.entries, entry], entry, ...this.#words("add", entry.name) };
  }

  update(old: T, entry: T): ListEdit<T> {
    const at = this.entries.indexOf(old);
    const entries = at < 0 ? [...this.entries, entry] : this.entries.with(at, entry);
    return { entries, entry, ...this.#words("update", entry.name) };
  }

  rename(old: T, to: string, make = (name: string): T => ({ ...old, name })): ListEdit<T> {
    const others = [...this.entries, ...this.implied].filter((other) => other !== old);
    const entry = make(this.#freeName(to, others));
    return { ...this.update(old, entry), ...this.#words("rename", `${old.name} to ${entry.name}`) };
  }

  delete(entry: T): ListEdit<T> {
    const entries = this.entries.filter((other) => other !== entry);
    return { entries, entry, ...this.#words("delete", entry.name) };
  }

  #freeName(given: string, others: readonly T[]): string {
    const name = requiredTitle("name", given);
    const taken = findNamed(others, name);
    if (!taken) return name;
    const command = `stepwell ${LIST_COMMANDS[this.kind]} update`;
    throw new StepwellError("NAME_IN_USE", `the ${this.kind} ${quote(taken.name)} already exists`, {
      hint: `Choose another name, or change that one with \`${command}\`.`,
    });
  }

  #words(verb: keyof typeof DONE, subject: string): { summary: string; outcome: string } {
    const what = `${this.kind} ${subject}`;
    return { summary: `${verb} ${what}`, outcome: `${DONE[verb]} the ${what}` };
  }
}

/** The same edit, with more said of its outcome. */
export function remarking<T>(edit: ListEdit<T>, remark: string): ListEdit<T> {
  return { ...edit, outcome: `${edit.outcome}, ${remark}` };
}
