/** Keeps a caller's text from becoming structure, in ways that a renderer shows as that text. */
import { type Line, scanFragment } from "./lines.ts";
import { opensHiddenText } from "./outline.ts";

const REFERENCE = /&#(\d{1,7});/g;

/**
 * Escapes text within one line: the first character of each match of the global pattern `special`
 * becomes a character reference such as `&#42;`.
 */
export function escapeInline(text: string, special?: RegExp): string {
  const safe = text.replace(REFERENCE, escapeFirst);
  return special ? safe.replace(special, escapeFirst) : safe;
}

export function unescapeInline(text: string): string {
  if (!text.includes("&#")) return text;
  return text.replace(REFERENCE, (whole, digits: string) => {
    const code = Number(digits);
    return code >= 0x20 && code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}

/**
 * Escapes `text` so that `read` gives it back, where `read` would take its end for something else.
 */
export function escapeEnd(text: string, read: (escaped: string) => string | undefined): string {
  const escaped = escapeInline(text);
  return read(escaped) === text ? escaped : escaped.replace(/.$/su, escapeFirst);
}

function escapeFirst(match: string): string {
  const code = match.codePointAt(0)!;
  return `&#${code};${match.slice(code > 0xffff ? 2 : 1)}`;
}

/** Puts a backslash before each line that `isStructure`, or that opens a fence it never closes. */
export function escapeBlock(text: string, isStructure: (text: string) => boolean): string[] {
  if (text === "") return [];
  return scanFragment(text.split(/\r\n?|\n/), "").map(({ text, kind }) =>
    kind !== "hidden" && needsBackslash(text, isStructure) ? withBackslash(text) : text
  );
}

export function withBackslash(line: string): string {
  return line.replace(/^[ \t]*/, "$&\\");
}

export function unescapeBlock(
  lines: readonly Line[],
  isStructure: (text: string) => boolean,
): string {
  return lines.map(({ text, kind }) =>
    kind === "text" && text.includes("\\") && needsBackslash(text, isStructure)
      ? text.replace(/^([ \t]*)\\/, "$1")
      : text
  ).join("\n");
}

/** Lines that already start with backslashes count too, or they would lose one when read. */
function needsBackslash(text: string, isStructure: (text: string) => boolean): boolean {
  const bare = text.replace(/^([ \t]*)\\+/, "$1");
  return opensHiddenText(bare) || isStructure(bare);
}

/** The backticks that can enclose the text as code. */
export function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(shortest, longest + 1));
}
