/** When and by whom, as a note or the Finished field has it: `2026-05-04 14:03 UTC · Ada`. */
import { escapeInline, unescapeInline } from "../../markdown/escape.ts";

export interface Signature {
  /** In UTC to the minute, as `2026-05-04T14:03Z`; or a day alone, as `2026-05-04`. */
  at: string;
  by?: string;
}

/** A moment, or as text a day alone or anything that `Date` reads. */
export interface GivenSignature {
  at: Date | string;
  by?: string;
}

const SIGNED =
  /^(\d{4}-\d\d-\d\d)(?:\s(\d\d:\d\d)\sUTC)?(?:\s·\s([^—]{1,4000}?))?(?:\s—(?:\s|$)|$)/;

/** The signature that a text starts with, and what follows its dash. */
export function readSignature(text: string): { signature?: Signature; rest: string } {
  const [whole, day, time, by] = SIGNED.exec(text) ?? [];
  if (!whole) return { rest: text };
  const at = time ? `${day}T${time}Z` : day!;
  const name = by && unescapeInline(by.replace(/\s+/g, " "));
  return { signature: { at, by: name }, rest: text.slice(whole.length) };
}

export function writeSignature({ at, by }: GivenSignature): string {
  const isDay = typeof at === "string" && /^\d{4}-\d\d-\d\d$/.test(at);
  const when = isDay ? at : `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC`;
  const name = by?.replace(/\s+/g, " ").trim().toWellFormed();
  return name ? `${when} · ${escapeInline(name, /[—<*`[]/g)}` : when;
}
