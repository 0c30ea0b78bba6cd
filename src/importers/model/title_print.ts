/** Short stand-ins for texts, by which tasks without an ID are known again. */
import { fold } from "../../plan/format/vocabulary.ts";

/** The same for titles that differ only in case, spacing or emphasis. */
export function titlePrint(title: string): string {
  return hashOf(fold(title).replace(/[*_~`\\]/g, "").replace(/\s+/g, " ").trim());
}

/** Eight characters, from two rounds of FNV-1a. Plans store them, so they must never change. */
function hashOf(text: string): string {
  return [0x811c9dc5, 0x050c5d1f].map((hash) => {
    for (let index = 0; index < text.length; index++) {
      hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
    }
    return ((hash >>> 0) % 36 ** 4).toString(36).padStart(4, "0");
  }).join("");
}

/** The ID of a task that has none: the print of its title, and of what it stands under. */
export function madeUpId(title: string, place: string): string {
  return `${titlePrint(title)}-${titlePrint(place).slice(0, 3)}`;
}

export function isMadeUp(id: string): boolean {
  return /^[\da-z]{8}-[\da-z]{3}(?:~\d+)?$/.test(id);
}
