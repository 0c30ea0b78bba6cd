/** Runs a unit again and again on one input, and measures how much its output moves. */
import { StepwellError, usageError } from "../../base/error.ts";
import { addTo, groupBy } from "../../base/groups.ts";
import type { Pipeline, PipelineStep } from "../definition/definition.ts";
import { stepNamed, withNeeds } from "../definition/graph.ts";
import { Blobs } from "../records/blobs.ts";
import { withLease } from "../records/leases.ts";
import { hasPassed, type UnitRecord } from "../records/records.ts";
import { nextEntry } from "../records/run_folders.ts";
import { firstFailure, storedRuns } from "../records/runs.ts";
import {
  type PathVariance,
  saveReport,
  type UnitVariance,
  type VarianceReport,
} from "../records/variance_reports.ts";
import {
  abridge,
  canonicalJson,
  childrenOf,
  formatPath,
  type Path,
  withoutPaths,
} from "../values/json.ts";
import { passRate, spreadOf } from "../values/statistics.ts";
import { checkExpressions, type Controls, execute, type Execution } from "./execute.ts";
import { defaultInput, inputOf, type RunInput, unitOf } from "./run.ts";

const MAX_RUNS = 10_000;
const LISTED = { outputs: 5, outputCharacters: 600, paths: 50 };

interface VarianceOptions extends Controls {
  /** A unit or a step. Default: the whole pipeline. */
  unit?: string;
  runs: number;
  /** Default: that of the latest run. */
  source?: RunInput;
}

/** The repetitions are no runs of their own, and leave the cache as it is. */
export async function measureVariance(
  root: string,
  pipeline: Pipeline,
  { unit, runs, source: given, report: tell, ...controls }: VarianceOptions,
): Promise<VarianceReport> {
  if (runs > MAX_RUNS) {
    throw usageError(`${runs} repetitions are past the limit of ${MAX_RUNS}`, "Ask for fewer.");
  }
  const only = unit === undefined ? undefined : unitOf(pipeline.steps, unit);
  const steps = only ? withNeeds(pipeline.steps, [only.step]) : pipeline.steps;
  await checkExpressions(steps);
  const entry = nextEntry(root, "variance");
  const startedAt = new Date().toISOString();

  return await withLease(root, entry.id, async () => {
    const blobs = new Blobs(root);
    const [latest] = storedRuns(root);
    const source = given ?? (latest ? inputOf(latest.record, blobs) : defaultInput(root));
    const execution = { ...controls, steps, input: source.input, only };
    const reuse = only && await runEarlierSteps(root, { ...execution, steps: steps.slice(0, -1) });

    const samples: UnitRecord[] = [];
    let done = 0;
    for (; done < runs; done++) {
      const message = `repetition ${done + 1} of ${runs}`;
      tell?.({ message, done, total: runs, transient: true });
      const units = await execute(root, { ...execution, reuse });
      if (controls.signal?.aborted) break;
      const measured = units.filter(({ step }) => !only || step === only.step);
      if (measured.length === 0) {
        throw new StepwellError(
          "UNKNOWN_UNIT",
          `there is no unit ${unit ?? "to run"} on this input`,
          {
            hint: "See the units of the latest run with `stepwell pipeline list-steps`.",
          },
        );
      }
      for (const sample of measured) if (sample.status !== "skipped") samples.push(sample);
    }
    const report: VarianceReport = {
      version: 1,
      id: entry.id,
      startedAt,
      unit,
      case: source.case,
      runs: done,
      interrupted: done < runs,
      units: [...groupBy(samples, ({ name }) => name).values()]
        .map((own) => summarize(own, stepNamed(steps, own[0]!.step), blobs)),
    };
    if (done > 0) saveReport(entry, report);
    return report;
  });
}

/** Runs what the measured step needs, once, so that every repetition reads the same. */
async function runEarlierSteps(
  root: string,
  execution: Execution,
): Promise<Map<string, UnitRecord>> {
  const units = await execute(root, { ...execution, cache: { mayServe: () => true } });
  const failed = firstFailure(units);
  if (failed && !execution.signal?.aborted) {
    const message =
      `cannot measure it: ${failed.name}, which it needs, failed: ${failed.reason?.message}`;
    throw new StepwellError("UNIT_FAILED", message, {
      hint: `Make \`stepwell pipeline run --to ${failed.step}\` pass first.`,
    });
  }
  return new Map(units.map((unit) => [unit.name, unit]));
}

function summarize(samples: readonly UnitRecord[], step: PipelineStep, blobs: Blobs): UnitVariance {
  const answered = samples.filter((sample) => hasPassed(sample) || sample.assertions);
  const outputs = answered.map(({ output }) =>
    withoutPaths(blobs.value(output!), step.ignore) ?? null
  );
  const distinct = tally(outputs);
  const paths = pathVariances(outputs);
  const messages = samples.flatMap(({ reason }) => reason?.message ?? []);
  return {
    name: samples[0]!.name,
    passRate: passRate(samples.filter(hasPassed).length, samples.length),
    samples: outputs.length,
    distinctOutputs: distinct.length,
    outputs: distinct.slice(0, LISTED.outputs)
      .map(({ count, value }) => ({
        count,
        output: abridge(value, LISTED.outputCharacters).value,
      })),
    durationMs: spreadOf(samples.map(({ durationMs }) => durationMs)),
    paths: paths.sort((a, b) => a.agreement - b.agreement).slice(0, LISTED.paths),
    pathCount: paths.length,
    assertions: step.assert.map(({ name }, position) => {
      const passed = answered.filter(({ assertions }) => assertions![position]!.passed);
      return { name, ...passRate(passed.length, answered.length) };
    }),
    failures: tally(messages).map(({ count, value }) => ({ count, message: value })),
  };
}

function pathVariances(outputs: readonly unknown[]): PathVariance[] {
  const leaves = new Map<string, unknown[]>();
  const visit = (value: unknown, path: Path) => {
    const children = childrenOf(value);
    for (const [key, child] of children) visit(child, [...path, key]);
    if (children.length === 0) addTo(leaves, formatPath(path), value);
  };
  for (const output of outputs) visit(output, []);
  return Array.from(leaves, ([path, found]) => {
    const counts = tally(found).map(({ count }) => count);
    if (found.length < outputs.length) counts.push(outputs.length - found.length);
    const values = found.filter((value) => typeof value === "number");
    return {
      path,
      agreement: Math.max(...counts) / outputs.length,
      distinct: counts.length,
      numbers: values.length > 0 ? { ...spreadOf(values), values } : undefined,
    };
  });
}

/** Each distinct value with its count, the most frequent first. */
function tally<T>(values: readonly T[]): { value: T; count: number }[] {
  return [...groupBy(values, canonicalJson).values()]
    .map((same) => ({ value: same.at(-1)!, count: same.length })).sort((a, b) => b.count - a.count);
}
