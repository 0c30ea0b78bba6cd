/**
 * How an item ended, and the one line that records it. No other code reads or writes that line:
 *
 *     landed in 5eca9b6; Holds block a renewal; proven: 1 new test fails without it (tests in run f237f548)
 *
 * A person's words stand in quotes wherever they could be read as anything else.
 */
import { escapeInline, unescapeInline } from "../../markdown/escape.ts";
import type { Item } from "./item.ts";

export interface Ending extends Grounds {
  /** The trunk's commit. Only a shared plan records it, since a commit cannot contain its own ID. */
  commit?: string;
  /** What the person or agent who finished it had to say. */
  note?: string;
  isApproved?: boolean;
  /** What was still open when it was finished all the same. */
  forced?: string;
}

/** On what grounds an item counts as done. An item without any check has none. */
export interface Grounds {
  /** The checks that were taken from it. */
  dropped?: readonly string[];
  /** The reason that was given for going without a proof. */
  unverified?: string;
  proof?: Citation;
}

/** From the lowest to the highest. */
export const PROOF_VERDICTS = ["altered", "passed", "proven"] as const;
export type ProofVerdict = typeof PROOF_VERDICTS[number];
export type Verdict = ProofVerdict | "unverified" | "unchecked";

export interface Citation {
  verdict: ProofVerdict;
  /** In a few words, what the verdict rests on. */
  basis: string;
  runs: readonly CitedRun[];
}

export interface CitedRun {
  steps: readonly string[];
  /** Absent in a preview, which runs nothing. */
  id?: string;
  commit?: string;
  isDirty?: boolean;
}

const LOWEST_FIRST: Verdict[] = ["unverified", "altered", "unchecked", "passed", "proven"];
const UNVERIFIED = "unverified: ";
const MARKUP = /[<[]|(?<=\b[A-Z]\d+):/g;
const APPROVED = "approved by a person";
const STEPS = "[^\\s,;]+(?:, [^\\s,;]+)*";
const RUN = `(${STEPS}) (?:in run (\\w+)(?: at commit (\\w+)(\\+dirty)?)?|if that passes)`;
const RUNS = `${RUN}(?: and ${RUN})*`;
/** Until 1.1.0, `proven` stood before the runs alone, and meant what `passed` does now. */
const PROOF = `(?:(?:proven|passed|altered): [^\\r\\n]* \\(${RUNS}\\)|proven: ${RUNS})`;
const QUOTED = '"(?:[^"\\\\\\p{Cc}]|\\\\["\\\\bfnrt]|\\\\u[\\da-f]{4})*"';
const END_OF_PART = `(?=$|; (?:${APPROVED}(?:$|; )|forced: |${UNVERIFIED}|${PROOF}))`;
const WORDS = `(?:${QUOTED}${END_OF_PART}|.*?${END_OF_PART})`;

/** Each kind of part, by a pattern that takes all of it. The last fits any text. */
const PARTS: [pattern: string, read: (...groups: string[]) => Ending][] = [
  ["landed in ([\\da-f]{7,64})(?=$|; )", (commit) => ({ commit })],
  [`${APPROVED}(?=$|; )`, () => ({ isApproved: true })],
  [`forced: (${WORDS})`, (open) => ({ forced: unquoted(open) })],
  [
    `${UNVERIFIED}the checks? (${STEPS}) (?:was|were) dropped(?: \\((${QUOTED}|.*?)\\))?${END_OF_PART}`,
    (names, reason) => ({ dropped: names.split(", "), unverified: reason && unquoted(reason) }),
  ],
  [`${UNVERIFIED}(${WORDS})`, (reason) => ({ unverified: unquoted(reason) })],
  [`(${PROOF})(?=$|; )`, (text) => ({ proof: readCitation(text) })],
  [`(${WORDS})`, (words) => ({ note: unquoted(words) })],
];
let patterns: RegExp[] | undefined;

/** The ending that an archived item records. */
export function endingOf(item: Item): Ending {
  return readEnding(item.fields.findLast(({ key }) => key === "done")?.value ?? "");
}

export function readEnding(text: string): Ending {
  const ending: Ending = {};
  for (const { says: { note, ...part } } of partsOf(text)) {
    Object.assign(ending, part, note && { note: joined([ending.note, note]) });
  }
  return ending;
}

/** One line for an item that two branches ended. Each stays whole, unless the other has all of it. */
export function joinEndings(one: string, other: string): string {
  // Plain words may be what several people said, but a citation or a quotation is one thing.
  const statementsOf = (text: string) =>
    partsOf(text).flatMap(({ written, says }) =>
      says.proof || written.endsWith('"') ? written : written.split("; ")
    );
  const holds = (whole: string, part: string) =>
    statementsOf(part).every((statement) => statementsOf(whole).includes(statement));
  return holds(one, other) ? one : holds(other, one) ? other : joined([one, other]);
}

export function writeEnding(ending: Ending): string {
  const plain = lineOf(ending, (words) => words);
  if (!/[:"]|landed in|approved by/.test(plain)) return plain;
  const quoted = lineOf(ending, JSON.stringify);
  return lineOf(readEnding(plain), JSON.stringify) === quoted ? plain : quoted;
}

export function verdictOf(grounds: Grounds): Verdict {
  return waiverOf(grounds) !== undefined ? "unverified" : grounds.proof?.verdict ?? "unchecked";
}

/** Absent while the item is open, and if it was removed. */
export function verdictOfItem(item: Item): Verdict | undefined {
  return item.open ? undefined : verdictOf(endingOf(item));
}

/** What a write says of the items that it finishes. A preview that has run no check says nothing. */
export interface Ruling {
  /** The lowest of their verdicts. */
  verdict?: Verdict;
  /** What the verdict of a single item rests on. */
  basis?: string;
}

export function rulingOn(all: readonly Grounds[]): Ruling {
  if (all.some(({ proof }) => proof?.runs.some(({ id }) => !id))) return {};
  const verdicts = all.map(verdictOf);
  const verdict = LOWEST_FIRST.find((one) => verdicts.includes(one));
  const basis = all.length === 1 && verdict !== "unverified" && all[0]!.proof?.basis;
  return { ...verdict && { verdict }, ...basis && { basis } };
}

/** The verdict with what it rests on: "proven: 2 new tests fail without it; 41 old tests hold". */
export function verdictText(grounds: Grounds): string {
  const basis = waiverOf(grounds) ?? grounds.proof?.basis ?? "it has no check";
  return `${verdictOf(grounds)}: ${basis}`;
}

export function isBelow(verdict: ProofVerdict, other: ProofVerdict): boolean {
  return PROOF_VERDICTS.indexOf(verdict) < PROOF_VERDICTS.indexOf(other);
}

/** The lowest verdict that the item accepts, if it says. A word that is none asks for the highest. */
export function expectOf(item: Item): ProofVerdict | undefined {
  const written = item.get("expect");
  return written ? readProofVerdict(written) ?? "proven" : undefined;
}

export function readProofVerdict(written: string): ProofVerdict | undefined {
  const word = written.replace(/[`*_.]/g, "").trim().toLowerCase();
  return PROOF_VERDICTS.find((verdict) => verdict === word);
}

/** Why the item counts as unverified, if it does. */
export function waiverOf(
  { dropped = [], unverified }: Grounds,
  write = (words: string) => words,
): string | undefined {
  const reason = unverified && write(unverified);
  if (dropped.length === 0) return reason;
  const what = dropped.length > 1 ? `checks ${dropped.join(", ")} were` : `check ${dropped[0]} was`;
  return `the ${what} dropped${reason ? ` (${reason})` : ""}`;
}

/** A quick test that spares reading the endings in a text which has no waiver. */
export function mayHoldWaiver(text: string): boolean {
  return text.includes(UNVERIFIED.trimEnd());
}

/** The text without the runs that it cites, which differ between a preview and its apply. */
export function withoutCitations(text: string): string {
  return text.replace(new RegExp(`\\b${PROOF}`, "g"), "proven");
}

/** What a plan step that is done records of an item that it cites. */
export function writeStepRemark(id: string, { unverified, ...grounds }: Grounds): string {
  const line = writeEnding({ ...grounds, unverified: unverified && asStepWords(unverified) });
  return line && `${id}: ${line}`;
}

/** A person's words, so that beside a step's remarks they cannot be taken for one. */
export function asStepWords(words: string): string {
  return words.replace(/(?<=\b[A-Z]\d+):(?=\s+(?:unverified|proven|passed|altered): )/g, "\\:");
}

/** Each remark in a file of phases that calls an item unverified. */
export function readStepWaivers(text: string): { id: string; reason: string }[] {
  const remark = new RegExp(`\\b([A-Z]\\d+):\\s+${UNVERIFIED}(${QUOTED}|[^;\\r\\n]*)`, "gu");
  // A formatter may have wrapped the remark.
  const unwrapped = mayHoldWaiver(text) ? text.replace(/\r?\n[ \t]*(?=[^\s*+|#>-])/g, " ") : "";
  return Array.from(unwrapped.matchAll(remark), ([, id, reason]) => ({
    id: id!,
    reason: unquoted(reason!),
  }));
}

function partsOf(text: string): { written: string; says: Ending }[] {
  patterns ??= PARTS.map(([pattern]) => new RegExp(pattern, "suy"));
  const parts = [];
  for (let position = 0; position < text.length; position += "; ".length) {
    for (const [index, pattern] of patterns.entries()) {
      pattern.lastIndex = position;
      const [written, ...groups] = pattern.exec(text) ?? [];
      if (written === undefined) continue;
      parts.push({ written, says: PARTS[index]![1](...groups) });
      position += written.length;
      break;
    }
  }
  return parts;
}

function lineOf(ending: Ending, write: (words: string) => string): string {
  const { commit, note, isApproved, forced, proof } = ending;
  const waiver = waiverOf(ending, write);
  return joined([
    commit && `landed in ${commit.slice(0, 7)}`,
    note && write(note),
    isApproved && APPROVED,
    forced && `forced: ${write(forced)}`,
    waiver && UNVERIFIED + waiver,
    proof && citationText(proof),
  ]);
}

/** A test's name may be in the basis, and must not pass for markup or for a step's remark. */
function citationText({ verdict, basis, runs }: Citation): string {
  const cited = runs.map(runText).join(" and ");
  if (runs.some(({ id }) => !id)) return `proven: ${cited}`;
  return `${verdict}: ${escapeInline(basis.replace(/\s+/g, " "), MARKUP)} (${cited})`;
}

function runText({ steps, id, commit, isDirty }: CitedRun): string {
  const place = commit ? ` at commit ${commit.slice(0, 7)}${isDirty ? "+dirty" : ""}` : "";
  return `${steps.join(", ")} ${id ? `in run ${id}${place}` : "if that passes"}`;
}

function readCitation(text: string): Citation {
  const [, verdict = "passed", basis = "its checks passed", cited = text.slice("proven: ".length)] =
    /^(\w+): (.*) \(([^()]*)\)$/s.exec(text) ?? [];
  const runs = cited.matchAll(new RegExp(`(?:^| and )${RUN}`, "g"));
  return {
    verdict: verdict as ProofVerdict,
    basis: unescapeInline(basis),
    runs: Array.from(runs, ([, steps, id, commit, dirty]) => (
      { steps: steps!.split(", "), id, commit, isDirty: dirty ? true : undefined }
    )),
  };
}

function unquoted(words: string): string {
  return new RegExp(`^${QUOTED}$`, "u").test(words) ? JSON.parse(words) : words;
}

function joined(parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("; ");
}
