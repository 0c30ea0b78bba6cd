/** Checks the text that callers give, before any of it is written. */
import { StepwellError } from "../../base/error.ts";
import { LIMITS } from "../../base/limits.ts";
import { escapeBlock } from "../../markdown/escape.ts";
import { DASH } from "../format/vocabulary.ts";
import { isBacklogStructure } from "../item/heading.ts";

/** The trimmed text of a field that takes one line. */
export function oneLine(what: string, text: string): string {
  const trimmed = text.trim().toWellFormed();
  if (!/[\r\n\u2028\u2029]/.test(trimmed)) return trimmed;
  throw new StepwellError("INVALID_TEXT", `invalid ${what}: it holds a line break`, {
    hint: `Keep the ${what} on one line; longer text belongs in an item's body.`,
  });
}

/** A title or a step's name. */
export function requiredTitle(what: string, text: string): string {
  const title = oneLine(what, text);
  if (title === "") {
    throw new StepwellError("INVALID_TEXT", `missing ${what}`, {
      hint: `The ${what} cannot be blank; give one.`,
    });
  }
  const limit = LIMITS.titleCharacters;
  if (title.length > limit && (title.length > 2 * limit || [...title].length > limit)) {
    throw new StepwellError("TITLE_TOO_LONG", `the ${what} is past the limit of 1,000 characters`, {
      hint: "Shorten it, and put the rest in the item's text.",
    });
  }
  return title;
}

/** The title without a leading `<prefix> — `, which would otherwise stand twice. */
export function withoutPrefix(title: string, prefix: string): string {
  const dash = DASH.exec(title);
  const rest = dash ? title.slice(dash.index + dash[0].length).trim() : "";
  return rest !== "" && title.slice(0, dash!.index).trim() === prefix ? rest : title;
}

/** A body's lines, escaped, without blank lines around them. */
export function bodyLines(text: string): string[] {
  const body = text.trimEnd().toWellFormed();
  const firstWord = body.search(/\S/);
  const lineStart = Math.max(body.lastIndexOf("\n", firstWord), body.lastIndexOf("\r", firstWord));
  return escapeBlock(body.slice(lineStart + 1), isBacklogStructure);
}
