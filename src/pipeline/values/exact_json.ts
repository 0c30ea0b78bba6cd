/** A whole number that a double would change, such as a 64-bit id, is held as a marked text. */

/** A noncharacter, which Unicode sets aside for a program's own use. */
const MARK = "\uFDD0";
const HELD = /^\uFDD0-?\d{16,}$/;
const HELD_IN_JSON = /"\uFDD0(-?\d{16,})"/g;
const QUOTE_OR_LONG_NUMBER = /\\.|"|(?<![\w.+-])-?\d{16,}(?![\w.])/g;

export function parseExactly(json: string): unknown {
  if (!/\d{16}/.test(json)) return JSON.parse(json);
  let isInText = false;
  return JSON.parse(json.replace(QUOTE_OR_LONG_NUMBER, (token) => {
    if (token === '"') isInText = !isInText;
    const isChanged = !isInText && token !== '"' && String(Number(token)) !== token;
    return isChanged ? `"${MARK}${token}"` : token;
  }));
}

export function isHeldNumber(value: unknown): value is string {
  return typeof value === "string" && HELD.test(value);
}

export function holdsNumber(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return isHeldNumber(value);
  return Object.values(value).some(holdsNumber);
}

/** The JSON of what `parseExactly` gave, with each number as it was. */
export function withNumbers(json: string): string {
  return json.replace(HELD_IN_JSON, "$1");
}

/** For a reply, whose reader would round such a number, and so gets its digits as a text. */
export function withDigits(json: string): string {
  return json.replaceAll(MARK, "");
}
