/**
 * Ranks items and phases by BM25 in one pass over their text. An index would cost more to build
 * than the one query that a command asks of it.
 */
import { quote, usageError } from "../../base/error.ts";
import { joinLines } from "../../markdown/lines.ts";
import { BACKLOG, PROGRESS } from "../format/paths.ts";
import { type Verdict, verdictOfItem } from "../item/ending.ts";
import { withoutLabels } from "../item/fields.ts";
import type { State } from "../item/state.ts";
import type { Reading } from "./readiness.ts";
import { candidateFinder, FIT, fitOf, plainWord, termsOf } from "./search_terms.ts";

/** An item or a phase that matches. */
export interface SearchHit {
  /** An item's ID, or a phase's name. */
  id: string;
  kind: "item" | "phase";
  title: string;
  /** A phase is `active` or `done`. */
  state: State | "active";
  /** Of an item that is done. */
  verdict?: Verdict;
  /** The passage that matches best, as plain text. */
  snippet: string;
  /** Higher is better. It compares the hits of one search only. */
  score: number;
}

interface Entry extends Pick<SearchHit, "id" | "kind"> {
  /** Its heading and body. */
  text: string;
  /** What is worked out only for a hit that is shown. */
  details(): Pick<SearchHit, "title" | "state" | "verdict">;
}

/** An entry that has some of the terms, and by term how often and how exactly. */
interface Match<T = unknown> {
  entry: Entry;
  source: T;
  counts: number[];
  bestFits: number[];
}

const TITLE_WEIGHT = 3;
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.5;
const MOST_TERMS = 64;
const SNIPPET = { before: 40, length: 160 };

export class Search {
  readonly #terms: string[];
  readonly #query: string;
  readonly #candidates: ReturnType<typeof candidateFinder>;
  /** For each word as it is written, its fit for each term; `null` if it fits none. */
  readonly #fits = new Map<string, number[] | null>();

  constructor(query: string) {
    this.#query = plainWord(query.trim());
    this.#terms = termsOf(query);
    if (this.#terms.length === 0) {
      throw usageError(`nothing to search for in ${quote(query)}`, "Give at least one word.");
    }
    if (this.#terms.length > MOST_TERMS) {
      throw usageError(`the query is past the limit of ${MOST_TERMS} words`, "Give the key words.");
    }
    this.#candidates = candidateFinder(this.#terms);
  }

  /** The hits in these plans, the best first. `describe` is left for those that are shown. */
  rank<T extends Reading>(sources: readonly T[]): { source: T; describe(): SearchHit }[] {
    const matches: Match<T>[] = [];
    let total = 0;
    for (const source of sources) {
      for (const entry of entriesOf(source)) {
        total++;
        const match = this.#match(entry, source);
        if (match) matches.push(match);
      }
    }
    const rarities = this.#rarities(matches, total);
    const usualLength = matches.reduce((sum, { entry }) => sum + entry.text.length, 0) /
      matches.length;
    const scored = matches.map((match) => {
      const { id, text } = match.entry;
      const damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * text.length / usualLength);
      let [score, coverage] = [0, 0];
      rarities.forEach(({ rarity, leastFit }, term) => {
        const [count, fit] = [match.counts[term]!, match.bestFits[term]!];
        if (fit < leastFit) return;
        score += rarity * fit * count / (count + damping);
        coverage += rarity;
      });
      const boost = id.toLowerCase() === this.#query ? 10 : this.#isPhraseIn(text) ? 1.5 : 1;
      return { match, coverage, score: score * coverage * boost };
    });
    const widest = scored.reduce((most, { coverage }) => Math.max(most, coverage), 0);
    return scored.filter(({ coverage }) => coverage >= widest / 3)
      .sort((a, b) => b.score - a.score)
      .map(({ match: { entry, source }, score }) => ({
        source,
        describe: () => this.#describe(entry, score, rarities),
      }));
  }

  #match<T>(entry: Entry, source: T): Match<T> | undefined {
    const headLength = headOf(entry.text).length;
    let match: Match<T> | undefined;
    const text = entry.kind === "item" ? withoutLabels(entry.text) : entry.text;
    this.#candidates(text, (word, index) => {
      const fits = this.#fitsOf(word);
      if (!fits) return;
      match ??= { entry, source, counts: fits.map(() => 0), bestFits: fits.map(() => 0) };
      for (let term = 0; term < fits.length; term++) {
        match.counts[term]! += fits[term]! * (index < headLength ? TITLE_WEIGHT : 1);
        match.bestFits[term] = Math.max(match.bestFits[term]!, fits[term]!);
      }
    });
    return match;
  }

  #fitsOf(word: string): number[] | null {
    let fits = this.#fits.get(word);
    if (fits !== undefined) return fits;
    const plain = plainWord(word);
    fits = this.#terms.map((term) => fitOf(term, plain));
    if (!fits.some(Boolean)) fits = null;
    this.#fits.set(word, fits);
    return fits;
  }

  #rarities(matches: readonly Match[], total: number): Rarity[] {
    return this.#terms.map((text, term) => {
      const having = (fit: number) =>
        matches.filter(({ bestFits }) => bestFits[term]! >= fit).length;
      // A short word that the plan has as typed was meant: "mail" is not "main".
      const leastFit = text.length < 7 && having(FIT.start) > 0 ? FIT.inside : FIT.typo;
      const count = having(leastFit);
      return { leastFit, rarity: Math.log(1 + (total - count + 0.5) / (count + 0.5)) };
    });
  }

  #isPhraseIn(text: string): boolean {
    return this.#terms.length > 1 && headOf(text).toLowerCase().includes(this.#query);
  }

  #describe(entry: Entry, score: number, rarities: readonly Rarity[]): SearchHit {
    const { id, kind, text } = entry;
    const { title, state, verdict } = entry.details();
    const body = text.slice(headOf(text).length).replace(/^[ \t]*[-*+] |\*\*/gm, "")
      .replace(/\s+/g, " ").trim();
    const snippet = this.#passage(body || (text.startsWith("#") ? title : text), rarities);
    return { id, kind, title, state, verdict, snippet, score: Number(score.toPrecision(3)) };
  }

  /** The text around its rarest, most exact match. */
  #passage(text: string, rarities: readonly Rarity[]): string {
    let best = { weight: 0, index: 0 };
    this.#candidates(text, (word, index) => {
      this.#fitsOf(word)?.forEach((fit, term) => {
        const { rarity, leastFit } = rarities[term]!;
        if (fit < leastFit || fit * rarity <= best.weight) return;
        const within = Math.max(0, word.indexOf(this.#terms[term]!));
        best = { weight: fit * rarity, index: index + within };
      });
    });
    // The match comes early, since a terminal cuts the end off.
    const earliest = Math.max(0, best.index - SNIPPET.before);
    const space = earliest > 0 ? text.indexOf(" ", earliest) : -1;
    const start = space >= 0 && space < best.index ? space + 1 : earliest;
    const end = start + SNIPPET.length;
    const cut = text.slice(start, end).toWellFormed();
    return `${start > 0 ? "…" : ""}${cut}${end < text.length ? "…" : ""}`;
  }
}

interface Rarity {
  rarity: number;
  /** A word that fits less does not count for this term. */
  leastFit: number;
}

function headOf(text: string): string {
  const end = text.indexOf("\n");
  return end < 0 ? text : text.slice(0, end);
}

/** Open work first, which settles ties. */
function entriesOf({ plan, readiness }: Reading): Entry[] {
  const entries: Entry[] = [];
  for (const { path, backlog } of plan.itemFiles) {
    const isArchived = path !== BACKLOG;
    for (const item of backlog.items) {
      const details = () => ({
        title: item.title,
        state: readiness.stateOf(item, { isArchived }).state,
        verdict: verdictOfItem(item),
      });
      entries.push({ id: item.id, kind: "item", text: item.raw, details });
    }
  }
  for (const [id, { value }] of plan.indexed) {
    if (plan.archived.has(id) || plan.items.has(id)) continue;
    const details = () => ({ title: value.summary, state: "done" as const });
    entries.push({ id, kind: "item", text: value.raw, details });
  }
  for (const { path, progress } of [plan.file(PROGRESS), ...plan.phaseArchives]) {
    const state = path === PROGRESS ? "active" : "done";
    for (const phase of progress.phases) {
      const details = () => ({ title: phase.title, state } as const);
      entries.push({ id: phase.name, kind: "phase", text: joinLines(phase.block), details });
    }
  }
  return entries;
}
