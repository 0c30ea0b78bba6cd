/** An item's body has two parts here: the fields that the panel has controls for, and the rest. */
import { diff3Merge } from "node-diff3";
import { scanFragment } from "../../../markdown/lines.ts";
import { type Place, readCriteria, readNotes } from "../../../plan/item/body_parts.ts";
import {
  CLAIM_KEYS,
  type FieldKey,
  fieldRow,
  TRACKING_KEYS,
} from "../../../plan/item/field_table.ts";
import {
  type Field,
  isNoValue,
  readFields,
  readValue,
  splitList,
  workValuesOf,
} from "../../../plan/item/fields.ts";

interface BodyLine {
  text: string;
  isControlled: boolean;
  isListed: boolean;
  /** The field whose control shows it. */
  key?: FieldKey;
}

const CONTROLLED: readonly string[] = [...TRACKING_KEYS, ...CLAIM_KEYS, "finished"];
const EXCERPT_CHARACTERS = 240;

export function descriptionOf(body: string): string {
  return linesOf(body).filter(({ isControlled }) => !isControlled).map(({ text }) => text)
    .join("\n").replace(/^\n+/, "").trimEnd();
}

/** The description without its criteria and notes, which the panel shows by themselves. */
export function proseOf(body: string): string {
  return linesOf(body).filter(({ isControlled, isListed }) => !isControlled && !isListed)
    .map(({ text }) => text).join("\n").replace(/^\n+/, "").trimEnd();
}

/** The body with another description. Its fields stay where they stood, as far as that still exists. */
export function withDescription(body: string, description: string): string {
  // A field that is typed anew takes the place of the one that its control showed.
  const [typed, earlier] = [description, descriptionOf(body)].map(singleKeysIn);
  const old = linesOf(body).filter(({ key }) => !key || !typed!.has(key) || earlier!.has(key));
  const lines = description.trimEnd() === "" ? [] : description.trimEnd().split("\n");
  const lastText = old.findLastIndex(({ text, isControlled }) => !isControlled && text.trim());
  const trailing: string[] = [];
  let cursor = 0;
  old.forEach(({ text, isControlled }, index) => {
    // A line that is not found has been edited, and most likely is the next one.
    if (!isControlled) {
      cursor = Math.min(
        lines.length,
        (text.trim() && lines.indexOf(text, cursor) + 1) || cursor + 1,
      );
    } else if (index > lastText) trailing.push(text);
    else lines.splice(cursor++, 0, text);
  });
  const joinsList = lines.length === 0 || trailing.length === 0 || /^[-*+ ]/.test(lines.at(-1)!);
  const joined = [...lines, ...joinsList ? [] : [""], ...trailing].join("\n");
  // A field that has landed inside a fence or a comment would be lost.
  const [fields, kept] = [old, linesOf(joined)].map((all) =>
    all.filter(({ isControlled }) => isControlled).map(({ text }) => text)
  ) as [string[], string[]];
  return kept.length >= fields.length ? joined : [...fields, "", description].join("\n");
}

/** The text with the changes of both, or nothing if they changed the same or neighbouring lines. */
export function mergedText(
  { base, mine, theirs }: Record<"base" | "mine" | "theirs", string>,
): string | undefined {
  const regions = diff3Merge(mine.split("\n"), base.split("\n"), theirs.split("\n"));
  return regions.every(({ ok }) => ok) ? regions.flatMap(({ ok }) => ok!).join("\n") : undefined;
}

/** The start of the description, without Markdown's marks. */
export function excerptOf(body: string): string {
  const lines = proseOf(body).split("\n").filter((line) => !/^\s*(?:```|~~~)/.test(line));
  // An import adds its source's facts as labelled bullets, which say nothing of the work.
  const isAside = /^[-*+] \*\*(?:Imported from|Importiert aus)\b/m.test(body)
    ? /^[-*+] \*\*(?!Problem)[^*]+:\*\*|^#+ Imported details/
    : /^[-*+] \*\*(?:Location|Ort)\b/;
  const told = lines.filter((line) => !isAside.test(line));
  const start = told.join("\n").replace(/<!--[^]*?-->/g, "").slice(0, EXCERPT_CHARACTERS * 4)
    .replace(/^[ \t]*(?:[-*_=|:][ \t]*){3,}$/gm, "")
    .replace(/^\s*(?:(?:[-*+>]|#+|\d+[.)])\s+)+(?:\[[ x]\]\s+|\*\*Problem:\*\*)?/gm, "")
    .replace(/^\|(.*)\|$/gm, (_, cells) => cells.replaceAll(" | ", ", "))
    .replace(/!?\[([^\]]*)\]\([^)]*\)|<(https?:[^\s>]+)>/g, "$1$2");
  return withoutInlineMarks(start).trim().slice(0, EXCERPT_CHARACTERS);
}

/** An escaped sign, a span of code, or emphasis. `snake_case` and `2 * 3` are none of them. */
const INLINE_MARK =
  /\\([!-/:-@[-`{-~])|(`+)(.+?)\2|(\*{1,3}|~~)(?=[^\s*])([^]*?[^\s\\])\4|(?<!\w)(_{1,3})(?=\S)([^]*?\S)\6(?!\w)/g;

function withoutInlineMarks(text: string): string {
  return text.replace(
    INLINE_MARK,
    (_, sign, _ticks, code, _stars, starred, _lines, underlined) =>
      sign ?? code ?? withoutInlineMarks(starred ?? underlined),
  );
}

/** Whether its control says all that the line does. "Status: waiting for the vendor" says more. */
function isShownWhole({ key, value }: Field): boolean {
  if (!key || !CONTROLLED.includes(key)) return false;
  if (isNoValue(value)) return true;
  const read = [readValue(key, [value]) ?? []].flat();
  const { type } = fieldRow(key);
  if (type === "status") return read.length > 0 && /^[^\s,;(]+(?: \p{L}+)?$/u.test(value);
  return type === "text" || read.join() === splitList(value).join();
}

/** The tracking fields that a text sets, as they are written. */
export function typedFields(text: string): Partial<Record<FieldKey, string[]>> {
  return workValuesOf(readFields(scanFragment(["", ...text.split("\n")], "\n")));
}

/** The fields of one value that a text sets. */
function singleKeysIn(text: string): Set<FieldKey> {
  const keys = linesOf(text).flatMap(({ key }) => key ?? []);
  return new Set(keys.filter((key) => fieldRow(key).holds === "one"));
}

function linesOf(body: string): BodyLine[] {
  // Fields are read from a block, whose first line is its heading.
  const block = scanFragment(["", ...body.split("\n")], "\n");
  const lines: BodyLine[] = block.map(({ text }) => ({
    text,
    isControlled: false,
    isListed: false,
  }));
  const seen = new Set<FieldKey | undefined>();
  const fields = readFields(block);
  const notes = readNotes(block, fields);
  const linesAt = ({ index, count }: Place) => lines.slice(index, index + count);
  for (const line of [...notes, ...readCriteria(block, notes)].flatMap(linesAt)) {
    line.isListed = true;
  }
  // A signed note is what somebody said, and so no part of the text to edit.
  for (const line of notes.filter(({ at }) => at).flatMap(linesAt)) line.isControlled = true;
  for (const field of fields) {
    const isFirst = seen.size < seen.add(field.key).size;
    if (!isFirst || !isShownWhole(field)) continue;
    for (const line of linesAt(field)) Object.assign(line, { isControlled: true, key: field.key });
  }
  return lines.slice(1);
}
