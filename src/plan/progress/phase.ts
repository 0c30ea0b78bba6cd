import { escapeInline, unescapeInline } from "../../markdown/escape.ts";
import { headingText, type Line } from "../../markdown/lines.ts";
import { BULLET, unwrap } from "../../markdown/wrapping.ts";
import { DASH, either, fold, PHASE_LABELS, WORDS } from "../format/vocabulary.ts";
import { isIndented } from "../item/fields.ts";
import { splitSuffix } from "../item/heading.ts";
import type { Unit } from "../item/item.ts";

/** A bullet of a phase's scope, such as `**2.1 Checkout form** — with holds`. */
interface ScopeEntry {
  readonly text: string;
  /** The step it covers, such as `2.1`. */
  readonly step: string;
  /** Its whole first word, such as `2.1a`; it covers a step of that name too. */
  readonly label: string;
  readonly name: string;
  /** Where it starts within the phase's block. */
  readonly index: number;
}

type TextKey = Exclude<keyof typeof PHASE_LABELS, "scope">;

/** An H3 block of `PROGRESS.md` or of its archive. */
export interface Phase extends Unit {
  readonly name: string;
  readonly title: string;
  /** The N of a name that starts `Phase N`. */
  readonly number: string | undefined;
  /** The dash of the heading as written; empty if it has none. */
  readonly dash: string;
  /** What the heading has after the title. */
  readonly tail: string;
  readonly completedOn: string | undefined;
  readonly texts: Partial<Record<TextKey, string>>;
  readonly scope: ScopeEntry[];
  /** The index in `block` at which a further entry would go; absent without a scope label. */
  scopeEnd: number | undefined;
}

const LABEL = /^(\*\*|__)([^*]{1,120}?)(?::\1|\1 ?:)/;
const KNOWN_LABELS = Object.values(PHASE_LABELS).map(either).join("|");
const KNOWN_LABEL = `\\*\\*(?:${KNOWN_LABELS})(?: \\([^()*]{0,80}\\))?(?::\\*\\*|\\*\\*:)`;
/** Formatters join neighbouring lines, which leaves a label in the middle of one. */
const BEFORE_LABEL = new RegExp(`(?<=[^\\s*+-]|\\S[*+-]) (?=${KNOWN_LABEL})`, "i");
/** Lines beyond this many are not looked at for one value, which keeps reading linear. */
const LONGEST_WRAP = 30;
const COMPLETED = new RegExp(`^[*_]\\(${either(WORDS.completed)}\\s+(.*)\\)[*_]$`, "is");

export function readPhase(unit: Unit): Phase {
  const phase: Phase = {
    ...unit,
    ...readPhaseHeading(headingText(unit.block[0]!)),
    texts: {},
    scope: [],
    scopeEnd: undefined,
  };
  readBody(phase);
  return phase;
}

export function readPhaseHeading(
  text: string,
): Pick<Phase, "name" | "title" | "number" | "dash" | "tail" | "completedOn"> {
  let rest = text;
  let completedOn: string | undefined;
  for (let split; (split = splitSuffix(rest)); rest = split.rest) {
    completedOn ??= COMPLETED.exec(split.suffix)?.[1];
  }
  const dash = DASH.exec(rest);
  // "Follow-up - part 2" is one name; a short dash splits only after a phase's number.
  const cut = dash && (dash[0].includes("—") || /^phase \S+$/i.test(rest.slice(0, dash.index)))
    ? dash
    : /\s—\s/.exec(rest);
  const name = unescapeInline((cut ? rest.slice(0, cut.index) : rest).trim());
  return {
    name,
    title: cut ? unescapeInline(rest.slice(cut.index + cut[0].length).trim()) : "",
    number: phaseNumber(name),
    dash: cut?.[0] ?? "",
    tail: text.slice(rest.length),
    completedOn,
  };
}

function phaseNumber(name: string): string | undefined {
  return /^phase\s+(\d+)(?!\w|\.\d)/i.exec(name)?.[1];
}

/** `Phase 2 — Loans`, or the name alone. */
export function phaseLabel({ name, title }: Pick<Phase, "name" | "title">): string {
  return title ? `${name} — ${title}` : name;
}

export function coveringEntry(phase: Phase, step: string): ScopeEntry | undefined {
  return phase.scope.find((entry) => entry.label === step) ??
    phase.scope.find((entry) => entry.step === step);
}

/** Escapes text for a scope entry's bold part or for a field's value. */
export function escapePhaseText(text: string, { bold = false } = {}): string {
  return escapeInline(text, bold ? /\*(?=\*|$)|\\$/g : new RegExp(KNOWN_LABEL, "gi"));
}

function readBody(phase: Phase): void {
  const { block } = phase;
  let inScope = false;
  for (let index = 1; index < block.length;) {
    const line = block[index]!;
    const { text, count } = readLogicalLine(block, index);
    const parts = line.kind === "text" ? splitAtLabels(text) : [];
    for (const part of parts) {
      const label = LABEL.exec(part.trimStart());
      const bullet = BULLET.exec(part);
      if (label) inScope = readField(phase, label[2]!, part.trimStart().slice(label[0].length));
      else if (inScope && bullet) phase.scope.push(readEntry(part.slice(bullet[0].length), index));
      else if (!isIndented(line)) inScope = false;
      if (inScope) phase.scopeEnd = index + count;
    }
    if (inScope && line.kind === "hidden" && isIndented(line)) phase.scopeEnd = index + 1;
    index += count;
  }
}

function splitAtLabels(text: string): string[] {
  // The pattern is slow to compile, and few lines have both of these.
  const bold = text.indexOf(" **");
  const mayHaveOne = bold >= 0 && (text.includes(":**", bold) || text.includes("**:", bold));
  return mayHaveOne ? text.split(BEFORE_LABEL) : [text];
}

/** A wrapped line made whole, short of the next line that starts with a label. */
function readLogicalLine(block: readonly Line[], index: number): { text: string; count: number } {
  if (block[index]!.kind !== "text") return { text: "", count: 1 };
  let end = index + 1;
  while (
    block[end]?.kind === "text" && !BULLET.test(block[end]!.text) &&
    !LABEL.test(block[end]!.text.trimStart()) && end - index < LONGEST_WRAP
  ) end++;
  return unwrap(block.slice(index, end), 0);
}

/** Gives whether the field opens the scope. */
function readField(phase: Phase, label: string, value: string): boolean {
  const folded = fold(label);
  for (const [key, { en, de }] of Object.entries(PHASE_LABELS)) {
    const names = [en.toLowerCase(), de.toLowerCase()];
    if (key === "scope") return names.some((name) => folded.startsWith(name));
    if (names.includes(folded)) {
      phase.texts[key as TextKey] ??= unescapeInline(value.trim());
      break;
    }
  }
  return false;
}

function readEntry(written: string, index: number): ScopeEntry {
  const opening = /^(?:__|\*{0,2})/.exec(written)![0];
  const body = written.slice(opening.length);
  const label = /^[^\s*:]*/.exec(body)![0].replace(/\.$/, "");
  const after = body.slice(label.length).replace(/^[.:]/, "");
  const close = opening.length === 2 ? after.indexOf(opening) : -1;
  // `**2.1** Name` has its name after the bold part.
  const named = close > 0 ? after.slice(0, close) : after.replace(/^\*+:?/, "").split(DASH)[0]!;
  return {
    text: unescapeInline(written.trim()),
    step: /^\d+\.\d+\b/.exec(label)?.[0] ?? label,
    label,
    name: unescapeInline(named.trim()),
    index,
  };
}
