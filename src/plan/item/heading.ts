import { escapeEnd, unescapeInline } from "../../markdown/escape.ts";
import type { Source } from "../../markdown/source.ts";
import { DASH, isPlaceholder, PRIORITY_ICONS, type PriorityIcon } from "../format/vocabulary.ts";

/** `### [ ] H2 — Renewal ignores holds — 🟠 *(before launch)*`, in its parts. */
export interface ItemHeading {
  /** Up to the ID. */
  opening: string;
  /** What stands between the brackets. */
  mark: string;
  id: string;
  /** As written, with its spaces; empty if there is none. */
  dash: string;
  /** As written, escapes included. */
  writtenTitle: string;
  title: string;
  /** Everything after the title. */
  tail: string;
  /** The known icons in the tail, from the left. */
  icons: PriorityIcon[];
  /** Whether the tail has an emoji that is no priority. */
  hasOtherIcon: boolean;
  suffixes: string[];
}

const OPENING = /^###\s+\[(?:([ xX])\](?!\()|(.)\](?=\s|$))\s*/su;
/** What an editor does not show before a heading: blanks, zero-width and terminal colour codes. */
export const UNSEEN =
  "(?:[^\\S\\r\\n]|[\\0-\\x08\\u200B-\\u200F\\u2060]|\\x1b\\[[\\d;]{0,12}m){0,40}";
const CHECKBOX = "(?:\\\\?\\[.{0,3}\\](?!\\()|[☐☑☒])";
const ID_AHEAD = "(?=.{0,24}(?<![A-Za-z\\d])[A-Z]\\d+(?![A-Za-z\\d]))";
/** A heading with an ID near its start, and a checkbox, a dash after the ID or a priority. */
const NEAR_MISS = new RegExp(
  `^${UNSEEN}(?:#{1,6}\\s*${CHECKBOX}\\s*\\**[A-Za-z]{1,9}-?\\d|###\\s*[A-Z]\\d+\\s[—–-]\\s|` +
    `#{3,6}${ID_AHEAD}(?:.{0,24}${CHECKBOX}|.*(?:${PRIORITY_ICONS.join("|")})))`,
);
const OTHER_STRUCTURE = /^(?:#{1,2}(?:\s|$)|-{3,}\s*$|(?:<{7,}|>{7}|\|{7})(?: |$))/;
/** No icon with its dash and spaces is longer. */
const ICON_WINDOW = 40;

/** A heading as stepwell writes it, whose title could not be taken for anything else. */
const PLAIN = new RegExp(
  `### \\[([ x])\\] ([A-Z]\\d+) — [^\\s][^\\r\\n]*[\\w.?!"'\`\\]\\xc0-\\u167f] — (${
    PRIORITY_ICONS.join("|")
  })(?![^\\r\\n])`,
  "y",
);

/** The little that most commands need of the heading at `start`, found at a fraction of the cost. */
export function glanceAtHeading(
  source: Source,
  start: number,
): { id: string; mark: string; icon?: PriorityIcon } | undefined {
  PLAIN.lastIndex = start;
  const plain = PLAIN.exec(source.text);
  if (!plain) return readItemHeading(source.lineAt(start));
  return { id: plain[2]!, mark: plain[1]!, icon: plain[3] as PriorityIcon };
}

/** The title of a heading in which `glanceAtHeading` has found this ID and icon. */
export function plainTitle(text: string, id: string, icon: PriorityIcon): string {
  return unescapeInline(text.slice(`### [ ] ${id} — `.length, -` — ${icon}`.length));
}

export function readItemHeading(text: string): ItemHeading | undefined {
  const opened = OPENING.exec(text);
  if (!opened) return undefined;
  const rest = text.slice(opened[0].length);
  const dash = DASH.exec(rest);
  const remainder = dash ? rest.slice(dash.index + dash[0].length).trimStart() : "";
  const heading: ItemHeading = {
    opening: opened[0],
    mark: opened[1] ?? opened[2]!,
    id: (dash ? rest.slice(0, dash.index) : rest).trim(),
    dash: dash?.[0] ?? "",
    writtenTitle: remainder.trimEnd(),
    title: "",
    tail: "",
    icons: [],
    hasOtherIcon: false,
    suffixes: [],
  };
  while (takeIcon(heading) || takeSuffix(heading));
  heading.icons.reverse();
  heading.suffixes.reverse();
  heading.tail = remainder.slice(heading.writtenTitle.length);
  heading.title = unescapeInline(heading.writtenTitle);
  return heading;
}

/** A heading whose title reads back as given, whatever it ends in. */
export function writeItemHeading(
  { opening, id, dash, title, tail }: Pick<
    ItemHeading,
    "opening" | "id" | "dash" | "title" | "tail"
  >,
): string {
  const withTitle = (written: string) => opening + id + dash + written + tail;
  return withTitle(escapeEnd(title, (written) => readItemHeading(withTitle(written))?.title));
}

export function withMark(headingText: string, mark: string): string {
  return headingText.replace(/\[.\]/su, `[${mark}]`);
}

/** Whether someone may have meant the line as an item's heading. */
export function resemblesItemHeading(text: string): boolean {
  return NEAR_MISS.test(text);
}

/** Whether the line, left as it is in an item's body, would be taken for more than text. */
export function isBacklogStructure(text: string): boolean {
  return OTHER_STRUCTURE.test(text) || OPENING.test(text) || NEAR_MISS.test(text) ||
    isPlaceholder(text);
}

export function isEmoji(word: string): boolean {
  // The pattern is slow to compile, and most files have no other emoji than these.
  return (PRIORITY_ICONS as readonly string[]).includes(word) ||
    (word.length <= ICON_WINDOW && /[^ -~]/.test(word) &&
      /^(?:\p{Extended_Pictographic}|\p{Emoji_Modifier}|\p{RI}|\u200D|\uFE0E|\uFE0F)+$/u.test(
        word,
      ));
}

/** Splits off a final `*(remark)*`, `_(remark)_`, `(accepted: …)` or HTML comment. */
export function splitSuffix(text: string): { rest: string; suffix: string } | undefined {
  const last = text.at(-1)!;
  let start = -1;
  if ((last === "*" || last === "_") && text.at(-2) === ")") {
    start = text.lastIndexOf("(") - 1;
    if (text[start] !== last || text.indexOf(")", start) !== text.length - 2) return undefined;
  } else if (last === ")") {
    start = text.lastIndexOf("(");
    if (!/^\(accepted:/i.test(text.slice(start))) return undefined;
  } else if (text.endsWith("-->")) start = text.lastIndexOf("<!--");
  return start < 0
    ? undefined
    : { rest: text.slice(0, start).trimEnd(), suffix: text.slice(start) };
}

function takeSuffix(heading: ItemHeading): boolean {
  const split = splitSuffix(heading.writtenTitle);
  if (!split) return false;
  heading.writtenTitle = split.rest;
  heading.suffixes.push(split.suffix);
  return true;
}

function takeIcon(heading: ItemHeading): boolean {
  const title = heading.writtenTitle;
  // No emoji ends in a character this low, and nearly every title does.
  if (!(title.charCodeAt(title.length - 1) >= 0x2000)) return false;
  const found = /\s([—–]|--?)\s+([^\s!-~]+)$/.exec(title.slice(-ICON_WINDOW));
  if (!found) return false;
  const word = found[2]!.replace(/[\uFE0E\uFE0F]$/, "");
  if ((PRIORITY_ICONS as readonly string[]).includes(word)) {
    heading.icons.push(word as PriorityIcon);
  } else {
    const isOwnDash = found[1] === "—" || found[1] === heading.dash.trim();
    if (heading.hasOtherIcon || !isOwnDash || !isEmoji(word)) return false;
    heading.hasOtherIcon = true;
  }
  heading.writtenTitle = title.slice(0, -found[0].length).trimEnd();
  return true;
}
