/** How phases, their scope and the rows of the table belong together. */
import { fold } from "../format/vocabulary.ts";
import { coveringEntry, type Phase, phaseLabel, readPhaseHeading } from "./phase.ts";
import { phaseOfStep, type Progress, type Row } from "./progress.ts";

/** Finds a phase by its name, its title, both, or its number. */
export function matchPhase<T extends Pick<Phase, "name" | "title" | "number">>(
  phases: readonly T[],
  query: string,
): T | undefined {
  const wanted = fold(query);
  if (wanted === "") return undefined;
  const number = queriedNumber(query);
  const namesOf = (phase: T) => [phase.name, phase.title, phaseLabel(phase)];
  return phases.find((phase) => namesOf(phase).includes(query.trim())) ??
    phases.find((phase) => number !== undefined && phase.number === number) ??
    phases.find((phase) => namesOf(phase).some((name) => fold(name) === wanted));
}

/** The N of `N`, `Phase N` or `Phase N — Title`. */
export function queriedNumber(query: string): string | undefined {
  return /^\d+$/.exec(query.trim())?.[0] ?? readPhaseHeading(query.trim()).number;
}

/** The rows of each phase in table order: those its scope covers, and those with its number. */
export function rowsByPhase(
  { phases, rows }: Pick<Progress, "phases" | "rows">,
): Map<Phase, Row[]> {
  const owners = new Map<string, Set<Phase>>();
  const own = (key: string, phase: Phase) =>
    owners.set(key, (owners.get(key) ?? new Set<Phase>()).add(phase));
  for (const phase of phases) {
    if (phase.number !== undefined) own(`phase ${phase.number}`, phase);
    for (const { step, label } of phase.scope) for (const key of [step, label]) own(key, phase);
  }
  const result = new Map(phases.map((phase) => [phase, [] as Row[]]));
  for (const row of rows) {
    for (const key of [row.step, `phase ${phaseOfStep(row.step)}`]) {
      for (const phase of owners.get(key) ?? []) {
        const owned = result.get(phase)!;
        if (owned.at(-1) !== row) owned.push(row);
      }
    }
  }
  return result;
}

export function rowsOf(phase: Phase, rows: Row[]): Row[] {
  return rowsByPhase({ phases: [phase], rows }).get(phase)!;
}

/** The steps that a phase's scope promises but the table lacks. */
export function stepsWithoutRow(phase: Phase, steps: ReadonlySet<string>): string[] {
  return phase.scope
    .filter(({ step, label }) => !steps.has(step) && !steps.has(label))
    // Other bullets, such as "1.5 seconds at most", only look like steps.
    .filter(({ step, text }) => {
      const number = phaseOfStep(step);
      return number !== undefined && (number === phase.number || text.startsWith("**"));
    })
    .map(({ step }) => step);
}

const BRACKETED = /[([]([^()[\]]{2,200})[)\]]/g;
const REFERENCE = /^[A-Za-z]{1,3}\d{1,9}(?:-[A-Za-z])?$/;

/** The IDs of brackets that hold nothing else: `(H1/2)`, `(H52, T10)`, `[T7/M16]`, `(h9)`. */
export function bracketedIds(text: string): string[] {
  return [...text.matchAll(BRACKETED)].flatMap(([, inside]) => {
    const words = inside!.split(/[\s,;/+]+/).filter((word) => !/^\d*$/.test(word));
    return words.every((word) => REFERENCE.test(word)) ? words.map((id) => id.toUpperCase()) : [];
  });
}

/** Words that have the shape of an ID. */
export function bareIds(text: string): string[] {
  return text.match(/\b[A-Z]{1,3}\d{1,9}\b/g) ?? [];
}

/** The IDs that a step names as its items, the surest first. */
export function citedIds(row: Pick<Row, "step" | "name">, phase: Phase | undefined): string[] {
  const entry = phase && coveringEntry(phase, row.step);
  return [
    ...new Set([
      ...bracketedIds(row.name),
      ...bracketedIds(entry?.text ?? ""),
      ...bareIds(`${row.name} ${entry?.name ?? ""}`),
    ]),
  ];
}
