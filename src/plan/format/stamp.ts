import { localMinute } from "./dates.ts";
import { either, WORDS } from "./vocabulary.ts";

/** The three forms of a stamp, the ISO one also without its time. */
export const STAMP = /\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d)?|\d{6}\/\d{4}|\d\d\/\d{4}/;
const TEMPLATE_BLANK = /<[^<>]{1,40}>|[YJ]{2,4}[-MDTHm:/]{4,}/;
const MARKED = new RegExp(
  `(${either(WORDS.stamp)}\\s{0,9})(${STAMP.source}|${TEMPLATE_BLANK.source})(?!\\d)`,
);

/** The title with its stamp renewed in the form it has, and a lost closing bracket restored. */
export function renewStamp(title: string, now: Date): string {
  const found = MARKED.exec(title);
  if (!found) return title;
  const before = title.slice(0, found.index) + found[1];
  const after = title.slice(found.index + found[0].length);
  const lostBracket = before.lastIndexOf("(") > before.lastIndexOf(")") && after.trim() === "";
  return before + stampLike(found[2]!, now) + (lostBracket ? ")" : "") + after;
}

/** Whether the line is a title with a stamp, which every edit renews. */
export function isStampedTitle(text: string): boolean {
  return /^\uFEFF?#\s/.test(text) && MARKED.test(text);
}

/** The title without its stamp, and without the brackets or the dash that set it off. */
export function withoutStamp(title: string): string {
  const found = MARKED.exec(title);
  if (!found) return title;
  const before = title.slice(0, found.index);
  const after = title.slice(found.index + found[0].length);
  const isAlone = /\(\s*$/.test(before) && /^\s*(?:\)|$)/.test(after);
  if (isAlone) return before.replace(/\s*\(\s*$/, "") + after.replace(/^\s*\)?/, "");
  return /\(\s*$/.test(before)
    ? before + after.replace(/^[\s,;·|]+/, "")
    : before.replace(/[\s,;·|—–-]+$/, "") + after;
}

function stampLike(old: string, now: Date): string {
  const iso = localMinute(now);
  const [year = "", month, day, hour, minute] = iso.split(/[-T:]/);
  if (/^\d{6}\//.test(old)) return `${year.slice(2)}${month}${day}/${hour}${minute}`;
  if (/^\d\d\//.test(old)) return `${month}/${year}`;
  return /^\d/.test(old) ? iso.slice(0, old.length).replace("T", old[10] ?? "") : iso;
}
