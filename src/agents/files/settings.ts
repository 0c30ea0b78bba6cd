/** What the editors of clients' settings files have in common. */
import { StepwellError } from "../../base/error.ts";
import { commonLineEnd } from "../../markdown/draft.ts";
import { splitKeepingEnds } from "../../markdown/edit.ts";
import { BYTE_ORDER_MARK } from "../../markdown/outline.ts";

/** The name under which clients list the server. */
export const SERVER_NAME = "stepwell";

export type Setting = string | number | boolean | string[];

/** The keys of the server's entry that `setup` decides. Any others are the user's. */
export type Entry = Record<string, Setting>;

export interface TextFile {
  /** For messages. */
  path: string;
  text: string;
}

/** Reads and edits the server's entry, and leaves every other byte of the file as it is. */
export interface SettingsFormat {
  read(file: TextFile): Record<string, unknown> | undefined;
  write(file: TextFile, entry: Entry): string;
  remove(file: TextFile): string;
}

/** Refuses a file for what stands at `offset`. */
export function refusal({ path, text }: TextFile, offset: number, reason: string): StepwellError {
  // A parser that runs out of text points past the last line that has any.
  const before = text.slice(0, Math.min(offset, text.trimEnd().length));
  const line = splitKeepingEnds(`${before}.`).length;
  return new StepwellError("BAD_AGENT_FILE", `cannot edit ${path}, line ${line}: ${reason}`, {
    hint: "Correct that line, then run the command again. Nothing was written.",
    data: { file: path, line },
  });
}

export function unlessRefused<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof StepwellError) return otherwise;
    throw error;
  }
}

export function splice(text: string, [start, end]: readonly [number, number], added = ""): string {
  return text.slice(0, start) + added + text.slice(end);
}

export function lineEndOf(text: string): string {
  return commonLineEnd(text) ?? "\n";
}

/** The text for a parser that takes no byte-order mark, with every offset kept. */
export function blankingMark(text: string): string {
  return text.startsWith(BYTE_ORDER_MARK) ? ` ${text.slice(1)}` : text;
}

/** The texts in a setting that may be one value, a list or anything else. */
export function texts(value: unknown): string[] {
  return [value].flat().filter((one) => typeof one === "string");
}

/** A value on one line, which JSON and TOML spell alike. */
export function inlineValue(value: Setting): string {
  if (!Array.isArray(value)) return JSON.stringify(value);
  return `[${value.map(inlineValue).join(", ")}]`;
}

/** The keys of `wanted` that `present` lacks or has otherwise. */
export function differences(
  present: Record<string, unknown>,
  wanted: Entry,
): [string, Setting][] {
  return Object.entries(wanted)
    .filter(([key, value]) => JSON.stringify(present[key]) !== JSON.stringify(value));
}

/** Something of stepwell's in a file that is the user's. Both edits give the file's new text. */
export interface Addition {
  /** What a preview calls it. */
  description: string;
  add(file: TextFile): string;
  remove(file: TextFile): string;
}
