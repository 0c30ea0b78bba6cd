import { quote, StepwellError } from "../../base/error.ts";

interface Node {
  name: string;
  needs: readonly string[];
}

/** The steps as written, except that each comes after those it needs. */
export function inRunningOrder<T extends Node>(
  steps: readonly T[],
  cycleError: (cycle: string[]) => Error,
): T[] {
  const byName = new Map(steps.map((step) => [step.name, step]));
  const ordered = new Set<T>();
  const visit = (step: T, trail: string[]) => {
    if (ordered.has(step)) return;
    if (trail.includes(step.name)) {
      throw cycleError([...trail.slice(trail.indexOf(step.name)), step.name]);
    }
    for (const need of step.needs) visit(byName.get(need)!, [...trail, step.name]);
    ordered.add(step);
  };
  for (const step of steps) visit(step, []);
  return [...ordered];
}

/** The named steps and all that they need. `steps` are in running order, and so is the result. */
export function withNeeds<T extends Node>(steps: readonly T[], names: readonly string[]): T[] {
  const wanted = new Set(names.map((name) => stepNamed(steps, name).name));
  for (const step of steps.toReversed()) {
    if (wanted.has(step.name)) step.needs.forEach((need) => wanted.add(need));
  }
  return steps.filter(({ name }) => wanted.has(name));
}

/** The names of `withNeeds`, passing over each name that is no step. */
export function knownWithNeeds(steps: readonly Node[], names: readonly string[]): string[] {
  const known = names.filter((name) => steps.some((step) => step.name === name));
  return withNeeds(steps, known).map(({ name }) => name);
}

/**
 * Those of the `earlier` checks that the `present` ones do not cover. A name that is no step
 * proved nothing, so putting another in its place only corrects it.
 */
export function lostChecks(
  steps: readonly Node[],
  { earlier, present }: Record<"earlier" | "present", readonly string[]>,
): string[] {
  const covered = [...present, ...knownWithNeeds(steps, present)];
  const isCorrected = (name: string) =>
    present.length > 0 && !steps.some((step) => step.name === name);
  return earlier.filter((name) => !covered.includes(name) && !isCorrected(name));
}

export function stepNamed<T extends Node>(steps: readonly T[], name: string): T {
  const step = steps.find((candidate) => candidate.name === name);
  if (step) return step;
  throw new StepwellError("UNKNOWN_STEP", `the pipeline has no step ${quote(name)}`, {
    hint: `Its steps are: ${steps.map((other) => other.name).join(", ") || "none"}.`,
  });
}

/** A step, or one element of a step with `each`. */
export interface UnitName {
  step: string;
  index?: number;
}

export function parseUnitName(name: string): UnitName {
  const [, step, index] = /^(.+)\[(\d+)\]$/.exec(name) ?? [];
  return step === undefined ? { step: name } : { step, index: Number(index) };
}

export function formatUnitName({ step, index }: UnitName): string {
  return index === undefined ? step : `${step}[${index}]`;
}
