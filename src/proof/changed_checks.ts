/** The versions of a pipeline, and how two of them differ in what a check rests on. */
import { isDeepStrictEqual } from "node:util";
import { basename, dirname, join } from "pathe";
import { quote, StepwellError } from "../base/error.ts";
import { readTree } from "../git/blobs.ts";
import type { Repository } from "../git/repository.ts";
import { readText } from "../host/text_file.ts";
import { type Case, caseNames, parseCase } from "../pipeline/definition/cases.ts";
import {
  parsePipeline,
  type Pipeline,
  type PipelineStep,
} from "../pipeline/definition/definition.ts";
import { knownWithNeeds, parseUnitName } from "../pipeline/definition/graph.ts";
import { CASES_FOLDER, PIPELINE_FILE } from "../pipeline/layout.ts";
import { parseExactly } from "../pipeline/values/exact_json.ts";

/** A project without a pipeline has an empty one. */
export interface CheckDefinitions extends Pipeline {
  /** The text of each case by its name. */
  cases: ReadonlyMap<string, string>;
  /** Why the pipeline cannot be read. */
  fault?: string;
}

const NO_PIPELINE: Pipeline = { steps: [], artifacts: [], required: [], protect: [] };

/** As the project's folder has them now. */
export function definitionsIn(codeRoot: string): CheckDefinitions {
  const paths = [PIPELINE_FILE, ...caseNames(codeRoot).map((n) => `${CASES_FOLDER}/${n}.json`)];
  return definitionsFrom(new Map(paths.map((path) => [path, readText(join(codeRoot, path))])));
}

export async function definitionsAt(
  { top, prefix }: Pick<Repository, "top" | "prefix">,
  commit: string,
): Promise<CheckDefinitions> {
  const places = [PIPELINE_FILE, CASES_FOLDER].map((path) => `:(literal)${join(prefix, path)}`);
  const files = await readTree(top, commit, () => true, places);
  const inner = (path: string) => prefix ? path.slice(prefix.length + 1) : path;
  return definitionsFrom(new Map(Array.from(files, ([path, text]) => [inner(path), text])));
}

function definitionsFrom(files: ReadonlyMap<string, string | undefined>): CheckDefinitions {
  const cases = new Map([...files].flatMap(([path, text]) => {
    const name = dirname(path) === CASES_FOLDER && /^([^.].*)\.json$/.exec(basename(path))?.[1];
    return name && text !== undefined ? [[name, text]] : [];
  }));
  const text = files.get(PIPELINE_FILE);
  try {
    return { ...text === undefined ? NO_PIPELINE : parsePipeline(text), cases };
  } catch (error) {
    if (!(error instanceof StepwellError)) throw error;
    return { ...NO_PIPELINE, cases, fault: error.message };
  }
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
  const patterns = [
    !isDeepStrictEqual(before.tests, after.tests) && "`tests` in the pipeline was changed",
    before.protect.some((pattern) => !after.protect.includes(pattern)) && "`protect` was narrowed",
  ].filter((sentence) => sentence !== false);
  return [...steps, ...cases, ...patterns, ...widenedArtifacts(before.artifacts, after.artifacts)];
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
    JSON.stringify(value ?? null, (key, inner) => key === "line" ? undefined : inner);
  return (Object.keys({ ...before, ...after }) as (keyof PipelineStep)[])
    .filter((key) => key !== "line" && meaning(before[key]) !== meaning(after[key]));
}

/** What a snapshot newly expects takes nothing away, and so is no change. */
function caseChange(
  before: Case | undefined,
  after: Case | undefined,
  steps: readonly string[],
): string | undefined {
  if (!before || !after) return "one version cannot be read";
  if (!isDeepStrictEqual(parseExactly(before.input), parseExactly(after.input))) return "its input";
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
