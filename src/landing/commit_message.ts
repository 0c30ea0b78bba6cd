/** The message of the commit that lands an item. Only stepwell's own lines in it have any effect. */
import { stripVTControlCharacters } from "node:util";
import { cut } from "../base/words.ts";
import { closedIds, closingNothing } from "../plan/item/closing_words.ts";
import { verdictText } from "../plan/item/ending.ts";
import type { Evidence } from "../proof/evidence.ts";

export interface MessageFacts {
  id: string;
  title: string;
  /** Who did the work. */
  actor: string;
  /** The agent's own commit message. */
  message?: string;
  /** What the agent had to say at the end. */
  summary?: string;
  /** The setting `message`. */
  template?: string;
  approvedBy?: string;
  /** Its verdict is too low for the trunk, so whoever reviews the branch must look at it. */
  isDoubtful?: boolean;
  evidence: Evidence;
}

const PLACEHOLDERS = ["id", "title", "subject", "body", "summary"] as const;
const PLACEHOLDER = /\{(\w+)\}/g;
export const TEMPLATE_FORMS = `a text with any of ${
  PLACEHOLDERS.map((name) => `{${name}}`).join(", ")
}`;

const ROOM = { subject: 200, body: 8000 };
const TRAILER = /^[\w-]+[ \t]*:/;
const OWN_TRAILER = /^(?:checks|verdict|review|agent|[\w-]+-by)[ \t]*:/i;
/** Git reads no further than either of these lines. */
const DIVIDER = /^---|^\W+ >8 /;
/** With these words a code host closes one of its own issues. */
const CLOSES_ISSUE =
  /\b((?:clos|fix|resolv|implement)(?:e[sd]?|s|ing)?:?\s+(?:issues?\s+)?)(?=[\w./-]*#\d|GH-\d|https?:)/gi;
const SKIPS_CI = /\[((?:skip|no)[ _-](?:ci|actions)|(?:ci|actions)[ _-]skip)\]/gi;

export function isTemplate(text: string): boolean {
  return [...text.matchAll(PLACEHOLDER)].every(([, name]) =>
    PLACEHOLDERS.some((known) => known === name)
  );
}

export function commitMessage(
  facts: Omit<MessageFacts, "evidence"> & { evidence: Pick<Evidence, "steps" | "citation"> },
): string {
  const { id, evidence: { steps, citation }, actor, approvedBy, isDoubtful } = facts;
  const paragraphs = wordsOf(facts).trim().split(/\n\s*\n/);
  // Git takes only the last paragraph for trailers, so those of a template must join ours.
  const endsInTrailers = paragraphs.length > 1 &&
    paragraphs.at(-1)!.split("\n").every((line) => TRAILER.test(line));
  const trailers = [
    endsInTrailers && paragraphs.pop(),
    steps.length > 0 && `Checks: ${steps.join(", ")}`,
    `Verdict: ${inertLine(verdictText({ proof: citation }))}`,
    isDoubtful && "Review: needed",
    approvedBy && `Approved-by: ${inertLine(approvedBy)}`,
    `Agent: ${actor}`,
  ];
  return [...paragraphs, `Closes ${id}`, trailers.filter(Boolean).join("\n")].join("\n\n");
}

function wordsOf(
  { id, title, message = "", summary = "", template }: Omit<MessageFacts, "evidence">,
): string {
  const [first = "", ...rest] = message.trim().split(/\r\n?|\n/);
  const own = inertLine(cut(first, ROOM.subject));
  const usual = `${id}: ${closingNothing(title)}`;
  const values: Record<typeof PLACEHOLDERS[number], string> = {
    id,
    title: closingNothing(title),
    subject: !own ? usual : OWN_TRAILER.test(own) || DIVIDER.test(own) ? `${id}: ${own}` : own,
    body: inertBlock(cut(rest.join("\n"), ROOM.body)),
    summary: inertBlock(summary),
  };
  const words = (template ?? "{subject}\n\n{body}").replace(
    PLACEHOLDER,
    (_, name: keyof typeof values) => values[name],
  );
  // A template's `Fixes` and a title's `H3` would close an item between them.
  const closesOther = closedIds(words).some((other) => other !== id);
  return (closesOther ? closingNothing(words) : words).trim() || usual;
}

/** The text on one line, worded so that neither stepwell nor a code host acts on it. */
export function inertLine(text: string): string {
  return inert(text.replace(/\s+/g, " ")).trim();
}

/** A line that git would act on is quoted. */
function inertBlock(text: string): string {
  return inert(text).trim().split("\n").map((line) =>
    TRAILER.test(line.trimStart()) || DIVIDER.test(line) ? `> ${line}` : line.trimEnd()
  ).join("\n");
}

function inert(text: string): string {
  const visible = stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");
  return closingNothing(visible).replace(CLOSES_ISSUE, "$1item ").replace(SKIPS_CI, "($1)");
}
