import { StepwellError } from "../../base/error.ts";
import type { Note } from "../item/body_parts.ts";
import { type Item, textsOf } from "../item/item.ts";
import { type GivenSignature, writeSignature } from "../item/signature.ts";
import { bodyLines } from "./caller_text.ts";
import { confirmReadsBack } from "./file_revision.ts";
import { fieldLine, withBullets } from "./item_fields.ts";
import type { Revision } from "./revision.ts";

export interface NewNote {
  text: string;
  author?: string;
  kind?: Note["kind"];
  /** By default the revision's time. */
  at?: GivenSignature["at"];
}

/** Adds a note at the end of the body. The lines of a long one are indented below its date. */
export function addNote(revision: Revision, item: Item, { text, author, at, kind }: NewNote): Item {
  const given = text.trimEnd().toWellFormed().replace(/\r\n?/g, "\n").replace(/^\s*\n/, "");
  if (given === "") {
    throw new StepwellError("INVALID_TEXT", "missing text", { hint: "A note cannot be blank." });
  }
  const signed = `${writeSignature({ at: at ?? revision.now, by: author })} —`;
  const isShort = !given.includes("\n");
  const value = isShort ? `${signed} ${given.trim()}` : signed;
  const below = isShort ? [] : bodyLines(given).map((line) => line && `  ${line}`);
  const lines = [fieldLine(revision, item, { key: kind ?? "note", value }), ...below];
  const noted = revision.items.rewrite(item, withBullets(revision, textsOf(item), lines));
  confirmReadsBack("the note", noted.notes.at(-1)?.text.trim(), given.trim());
  return noted;
}
