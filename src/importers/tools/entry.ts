import * as z from "zod/mini";
import { quote } from "../../base/error.ts";
import { anyKeys, checked } from "../../base/schema.ts";
import { capitalized } from "../../base/words.ts";
import { type PriorityIcon, readPriority } from "../../plan/format/vocabulary.ts";
import type { Warn } from "../model/notes.ts";
import { brokenSource, type Fact, type ItemState } from "../model/source.ts";
import { usualState } from "../model/words.ts";

/** A status that is `[state]` has no equal here, so the item also keeps the source's word. */
export type States = Readonly<Record<string, ItemState | readonly [ItemState]>>;

const RECORD = anyKeys();
const LIST = z.array(z.unknown());

/**
 * One record of a source, whatever types its values have. It knows which keys were read, so that
 * the rest can be kept as text.
 */
export class Entry {
  /** What messages call it. */
  readonly name: string;
  readonly #unread: Map<string, unknown>;
  readonly #facts: Fact[] = [];

  constructor(name: string, record: unknown) {
    this.name = name;
    this.#unread = new Map(Object.entries(asRecord(name, record)));
  }

  take(key: string): unknown {
    const value = this.#unread.get(key);
    this.#unread.delete(key);
    return value ?? undefined;
  }

  /** Passes over keys that only serve the other tool's bookkeeping. */
  skip(...keys: string[]): void {
    for (const key of keys) this.#unread.delete(key);
  }

  text(key: string): string | undefined {
    return textOf(this.take(key));
  }

  /** Leaves the key unread. */
  peek(key: string): string | undefined {
    return textOf(this.#unread.get(key));
  }

  /** One value alone counts as a list of one. */
  texts(key: string): string[] {
    return [this.take(key)].flat().flatMap((value) => textOf(value)?.trim() ?? []);
  }

  entries(key: string): Entry[] {
    return this.list(key).map((value, index) => new Entry(`${this.name}, ${key}[${index}]`, value));
  }

  list(key: string, schema: z.ZodMiniType<unknown[]> = LIST): unknown[] {
    const refuse = () => brokenSource(this.name, `"${key}" is not a list`);
    return checked(schema, this.take(key) ?? [], refuse);
  }

  /** The record under a key, which is empty if there is none. */
  entry(key: string): Entry {
    return new Entry(`${this.name}, ${key}`, this.take(key) ?? {});
  }

  id(key = "id"): string {
    const id = this.text(key)?.trim();
    if (id === undefined) throw brokenSource(this.name, `it has no ${key}`);
    return id;
  }

  /** Reads `status`. One that is neither among `states` nor a usual word gives `otherwise`. */
  state(states: States, warn: Warn, otherwise: "todo" | "blocked" = "todo"): ItemState {
    const status = this.text("status");
    if (status === undefined) return "todo";
    const word = statusWord(status);
    const known = Object.hasOwn(states, word) ? states[word] : undefined;
    if (typeof known === "string") return known;
    this.keep("Original status", status);
    const state = known?.[0] ?? usualState(status);
    if (!state) warn("guessed", `has the unknown status ${quote(status)}, so it stays open`);
    return state ?? otherwise;
  }

  /** Reads `priority`. `warn` hears of one that `read` does not know. */
  priority(
    warn: Warn,
    read: (word: string) => PriorityIcon | undefined = readPriority,
  ): PriorityIcon | undefined {
    const word = this.text("priority");
    const priority = word === undefined ? undefined : read(word);
    if (word === undefined || (priority && priority !== "🔵")) return priority;
    this.keep("Original priority", word);
    warn("guessed", `has the unknown priority ${quote(word)}, so it counts as medium`);
    return "🟡";
  }

  /** An item has one assignee, so the others are kept as text. */
  assignee([first, ...others]: readonly string[], warn: Warn): string | undefined {
    if (others.length === 0) return first;
    this.keep("Also assigned", others.join(", "));
    warn("keptAsText", `is assigned to ${first}; its other assignees are kept as text`);
    return first;
  }

  keep(label: string, value: string | undefined): void {
    if (value) this.#facts.push([label, value]);
  }

  /** What was kept, and then all that was not read. */
  facts(): Fact[] {
    return this.#facts.concat([...this.#unread].flatMap(([key, value]): Fact[] => {
      const text = textOf(value);
      return text === undefined ? [] : [[labelOf(key), text]];
    }));
  }
}

/** A status as `States` spells it. */
export function statusWord(status: string): string {
  return status.trim().toLowerCase().replace(/[\s_]+/g, "-");
}

export function asRecord(name: string, value: unknown): Record<string, unknown> {
  return checked(
    RECORD,
    value,
    () => brokenSource(name, `expected an object, found ${quote(value)}`),
  );
}

/** Facts as lines of plain text. */
export function factLines(facts: readonly Fact[]): string {
  return facts.map(([label, value]) => `- ${label}: ${value}`).join("\n");
}

/** Any value as text, or `undefined` if it says nothing. */
function textOf(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value !== "object") return String(value).trim() === "" ? undefined : String(value);
  if (Object.keys(value).length === 0) return undefined;
  const isFlatList = Array.isArray(value) && value.every((part) => typeof part !== "object");
  return isFlatList ? value.join(", ") : JSON.stringify(value);
}

/** `updatedAt` and `updated_date` both become "Updated". */
function labelOf(key: string): string {
  const words = key.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase().trim()
    .replace(/(?<=ed) (?:at|date)$/, "");
  return capitalized(words);
}
