/** How two versions of a pipeline differ in what a check rests on. */
import { isDeepStrictEqual } from "node:util";
import { quote, StepwellError } from "../base/error.ts";
import { type Case, parseCase } from "../pipeline/definition/cases.ts";
import type { PipelineStep } from "../pipeline/definition/definition.ts";
import { knownWithNeeds, parseUnitName } from "../pipeline/definition/graph.ts";

export interface CheckDefinitions {
  steps: readonly PipelineStep[];
  artifacts: readonly string[];
  /** The text of each case by its name. */
  cases: ReadonlyMap<string, string>;
}

/** One sentence for each thing that these checks rest on, and that was changed or removed. */
export function changedChecks(
  before: CheckDefinitions,
  after: CheckDefinitions,
  checks: readonly string[],
): string[] {
  const names = [before, after].flatMap(({ steps }) => knownWithNeeds(steps, checks));
  const earlier = before.steps.filter(({ name }) => names.includes(name));
  if (earlier.length === 0) return [];
  const steps = earlier.flatMap((step) => {
    const now = after.steps.find(({ name }) => name === step.name);
    if (!now) return `the step "${step.name}" was removed`;
    const keys = changedKeys(step, now);
    return keys.length > 0 ? `the step "${step.name}" was changed (${keys.join(", ")})` : [];
  });
  const cases = [...before.cases].flatMap(([name, text]) => {
    const now = after.cases.get(name);
    if (now === undefined) return `the case "${name}" was removed`;
    const change = now !== text && caseChange(readable(name, text), readable(name, now), names);
    return change ? `the case "${name}" was changed (${change})` : [];
  });
  return [...steps, ...cases, ...widenedArtifacts(before.artifacts, after.artifacts)];
}

/** A step may rewrite what `artifacts` lists, so a new pattern can excuse one that mends the code. */
function widenedArtifacts(before: readonly string[], after: readonly string[]): string[] {
  const added = after.filter((pattern) => !before.includes(pattern));
  if (added.length > 0) return [`\`artifacts\` now lists ${added.map((p) => quote(p)).join(", ")}`];
  // An exception depends on the order of the patterns.
  const hadException = before.some((pattern) => pattern.startsWith("!"));
  return hadException && !isDeepStrictEqual(before, after) ? ["`artifacts` was changed"] : [];
}

function changedKeys(before: PipelineStep, after: PipelineStep): string[] {
  const meaning = (value: unknown) =>
    JSON.stringify(value || false, (key, inner) => key === "line" ? undefined : inner);
  return (Object.keys(before) as (keyof PipelineStep)[])
    .filter((key) => key !== "line" && meaning(before[key]) !== meaning(after[key]));
}

/** What a snapshot newly expects takes nothing away, and so is no change. */
function caseChange(
  before: Case | undefined,
  after: Case | undefined,
  steps: readonly string[],
): string | undefined {
  if (!before || !after) return "one version cannot be read";
  if (!isDeepStrictEqual(JSON.parse(before.input), JSON.parse(after.input))) return "its input";
  const [unit] =
    [...before.snapshot].find(([unit, output]) =>
      steps.includes(parseUnitName(unit).step) &&
      !isDeepStrictEqual(output, after.snapshot.get(unit))
    ) ?? [];
  return unit && `the snapshot of ${unit}`;
}

function readable(name: string, text: string): Case | undefined {
  try {
    return parseCase(name, text);
  } catch (error) {
    if (error instanceof StepwellError) return undefined;
    throw error;
  }
}
