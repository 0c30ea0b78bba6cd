/** How a query's words meet a text's: in any case, without accents, and with typos forgiven. */
import { distance } from "fastest-levenshtein";

/** Scripts without spaces between words, or with endings that join them: Thai and CJK. */
const UNSPACED = "\\u0E00-\\u0E7F\\u3040-\\u30FA\\u30FC-\\u30FF\\u3400-\\u9FFF\\uAC00-\\uD7AF" +
  "\\uF900-\\uFAFF\\uFF66-\\uFF9F\\u{20000}-\\u{3FFFF}";
const ACCENTED = "\\u00C0-\\u00D6\\u00D8-\\u00F6\\u00F8-\\u0DFF\\u0E80-\\u1FFF" +
  "\\uFB00-\\uFDFF\\uFF10-\\uFF19\\uFF21-\\uFF3A\\uFF41-\\uFF5A";
/** Ranges, since Unicode's property classes take milliseconds to compile. */
const LETTER = `[0-9A-Za-z${ACCENTED}]`;
const UNSPACED_RUN = `[\\u3099\\u309A${UNSPACED}]+`;
const WORD = new RegExp(`${LETTER}+|${UNSPACED_RUN}`, "gu");
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const PLAIN_FORMS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
};

/** How well a word stands for a term. */
export const FIT = { same: 1, start: 0.7, inside: 0.4, typo: 0.3 } as const;

export function plainWord(word: string): string {
  if (!/[^ -~]/.test(word)) return word.toLowerCase();
  return word.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036F]/g, "").normalize("NFC")
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_FORMS[letter]!);
}

/** A query's words; of unspaced text, each pair of neighbouring characters. */
export function termsOf(query: string): string[] {
  const terms = (query.match(WORD) ?? []).map(plainWord).flatMap((word) => {
    const characters = [...word];
    if (!IS_UNSPACED.test(word) || characters.length < 3) return word || [];
    return characters.slice(1).map((character, index) => characters[index] + character);
  });
  return [...new Set(terms)];
}

/**
 * Gives what visits the words of a text that may fit a term, and passes over the rest unread. A
 * word with n typos still has one of n + 1 pieces of the term whole.
 */
export function candidateFinder(
  terms: readonly string[],
): (text: string, visit: (word: string, index: number) => void) => void {
  const pieces = terms.flatMap(piecesOf).filter((piece) => /^\w+$/.test(piece))
    .map((piece) => piece.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`));
  const sign = [`[${ACCENTED}]`, ...pieces].join("|");
  const pattern = new RegExp(`(?:${sign})${LETTER}*(?<=(${LETTER}+))|${UNSPACED_RUN}`, "gu");
  return (text, visit) => {
    for (let found; (found = pattern.exec(text));) {
      const word = found[1] ?? found[0];
      visit(word, pattern.lastIndex - word.length);
    }
  };
}

/** One of `FIT`, or 0. Both must be plain. */
export function fitOf(term: string, word: string): number {
  if (word === term) return FIT.same;
  if (term.charCodeAt(0) >= 0xE00 && IS_UNSPACED.test(term)) {
    return word.includes(term) ? FIT.same : 0;
  }
  if (term.length < 2 || isIdOrNumber(term)) return 0;
  if (word.startsWith(term)) return FIT.start;
  if (term.length < 4) return 0;
  // Four letters turn up by chance in the middle of a word, as "sign" does in "assignee".
  if (term.length > 4 ? word.includes(term) : word.endsWith(term)) return FIT.inside;
  // A longer term may also be the misspelt start of a word: "pasword" finds "passwords".
  const starts = term.length > 5
    ? [word.slice(0, term.length), word.slice(0, term.length + 1)]
    : [];
  return [word, ...starts].some((part) => isNear(term, part)) ? FIT.typo : 0;
}

function typosIn(term: string): number {
  return term.length < 4 || isIdOrNumber(term) ? 0 : term.length < 8 ? 1 : 2;
}

/** H12 is no misspelling of H13, nor the start of H120. */
function isIdOrNumber(term: string): boolean {
  return /^\D{0,3}\d+$/.test(term);
}

function piecesOf(term: string): string[] {
  const count = typosIn(term) + 1;
  const cut = (index: number) => Math.round(index * term.length / count);
  const pieces = Array.from(
    { length: count },
    (_, index) => term.slice(cut(index), cut(index + 1)),
  );
  // Two letters swapped across the one cut spoil both halves.
  return count === 2 ? [...pieces, swapped(term, cut(1) - 1)] : pieces;
}

function swapped(term: string, at: number): string {
  return term.slice(0, at) + term[at + 1] + term[at] + term.slice(at + 2);
}

function isNear(term: string, word: string): boolean {
  const allowed = typosIn(term);
  if (Math.abs(term.length - word.length) > allowed) return false;
  const edits = distance(term, word);
  return edits <= allowed || (edits === 2 && isSwap(term, word));
}

function isSwap(term: string, word: string): boolean {
  let at = 0;
  while (term[at] === word[at]) at++;
  return swapped(term, at) === word;
}
