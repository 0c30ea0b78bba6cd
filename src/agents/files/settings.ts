/** What the editors of clients' settings files have in common. */
import { StepwellError } from "../../base/error.ts";
import { commonLineEnd, Draft } from "../../markdown/draft.ts";
import { splitKeepingEnds } from "../../markdown/edit.ts";
import { scanLines } from "../../markdown/lines.ts";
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

/** Something of stepwell's in a file that is the user's. Both edits give the file's new text. */
export interface Addition {
  /** What a preview calls it. */
  description: string;
  add(file: TextFile): string;
  remove(file: TextFile): string;
}

/** A line of a client's file that keeps stepwell from editing it safely. */
export class BadAgentFile extends StepwellError {
  /** The place and the reason, without what was being done. */
  readonly fault: string;

  constructor(file: string, line: number, reason: string) {
    const fault = `${file}, line ${line}: ${reason}`;
    super("BAD_AGENT_FILE", `cannot edit ${fault}`, {
      hint: "Correct that line, then run the command again. Nothing was written.",
      data: { file, line },
    });
    this.fault = fault;
  }
}

/** Refuses a file for what stands at `offset`. */
export function refusal({ path, text }: TextFile, offset: number, reason: string): StepwellError {
  // A parser that runs out of text points past the last line that has any.
  const before = text.slice(0, Math.min(offset, text.trimEnd().length));
  return new BadAgentFile(path, splitKeepingEnds(`${before}.`).length, reason);
}

export function splice(text: string, [start, end]: readonly [number, number], added = ""): string {
  return text.slice(0, start) + added + text.slice(end);
}

/** Edits whole lines. The text keeps its line ends and byte-order mark. */
export function editLines(text: string, edit: (draft: Draft) => void): string {
  const draft = new Draft({ text, lines: scanLines(text) });
  edit(draft);
  return draft.text;
}

/** Adds lines at the end, after a blank one. */
export function appendParagraph(text: string, lines: readonly string[]): string {
  return editLines(text, (draft) => draft.insertParagraph(draft.lines.length, lines));
}

/** Takes out the lines that a range touches, and the blank line that set them apart. */
export function cutParagraph(text: string, [start, end]: readonly [number, number]): string {
  return editLines(text, (draft) => {
    draft.cut(
      draft.lines.filter(({ offset, text }) => offset < end && offset + text.length >= start),
    );
  });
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
