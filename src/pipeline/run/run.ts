/** One recorded run: what it may reuse, the tree that it ran on, and what it proves. */
import { StepwellError, usageError } from "../../base/error.ts";
import { gitState } from "../../git/working_tree.ts";
import { caseNames, DEFAULT_CASE, loadCase, readInputFile } from "../definition/cases.ts";
import type { Pipeline, PipelineStep } from "../definition/definition.ts";
import { parseUnitName, stepNamed, type UnitName, withNeeds } from "../definition/graph.ts";
import { Blobs, hashOf } from "../records/blobs.ts";
import { withLease } from "../records/leases.ts";
import { selectUnits } from "../records/outputs.ts";
import { Recorder } from "../records/recorder.ts";
import { countUnits, hasPassed, type RunRecord, type UnitRecord } from "../records/records.ts";
import { nextEntry } from "../records/run_folders.ts";
import { type Run, storedRuns, withUnits } from "../records/runs.ts";
import { keepManifest } from "../tree/manifests.ts";
import { watchTree } from "../tree/tree.ts";
import { checkExpressions, type Controls, execute } from "./execute.ts";
import { Premises } from "./premises.ts";
import { ownCase, Trust } from "./trust.ts";

const LISTED_FILES = 10;

export interface RunInput {
  /** As JSON. */
  input: string;
  case?: string;
}

export interface RunOptions extends Controls {
  /** Default: that of the resumed run, the case named `default`, or `{}`. */
  source?: RunInput;
  /** Expected outputs by unit. */
  snapshot?: ReadonlyMap<string, unknown>;
  /** Runs only these steps and what they need. */
  to?: readonly string[];
  /** Reuses the last run's outputs before this unit, and runs the rest afresh. */
  from?: string;
  /** `proving` serves only the results that a proof may rest on. */
  cache?: "on" | "off" | "proving";
  /** `false` where the caller knows the tree, as in a workspace. The record then proves nothing. */
  isWatched?: boolean;
}

export async function runPipeline(
  root: string,
  pipeline: Pipeline,
  options: RunOptions = {},
): Promise<Run> {
  const steps = options.to ? withNeeds(pipeline.steps, options.to) : pipeline.steps;
  if (steps.length === 0) {
    throw new StepwellError("NO_STEPS", "the pipeline has no steps", {
      hint: "Add one with `stepwell pipeline add-step NAME --run COMMAND`.",
    });
  }
  await checkExpressions(steps);
  const isAfresh = options.from === undefined ? () => false : fromHereOn(steps, options.from);
  const { id, folder } = nextEntry(root, "runs");

  return await withLease(root, id, async () => {
    const blobs = new Blobs(root);
    const last = options.from === undefined ? undefined : runToResume(root, options);
    const source = options.source ?? (last ? inputOf(last.record, blobs) : defaultInput(root));
    const [tree, state] = options.isWatched === false
      ? []
      : await Promise.all([watchTree(root, pipeline.artifacts), gitState(root)]);
    const premises = tree && await Premises.read(root, steps, tree);
    const trust = new Trust(root, steps, { tree: tree?.fingerprint ?? "", premises });
    const own = ownCase(root, source);
    const record: RunRecord = {
      version: 1,
      id,
      startedAt: new Date().toISOString(),
      status: "running",
      case: source.case,
      input: blobs.put(source.input),
      from: options.from,
      ownInput: own && true,
      compared: options.snapshot?.size ? true : undefined,
      ...state,
      steps: steps.map(({ name, needs, each, ignore }) => ({ name, needs, each: !!each, ignore })),
      counts: countUnits([]),
      warnings: [],
    };
    const startedMs = performance.now();
    const recorder = new Recorder(folder, record);
    try {
      const isTrusted = (step: string, ranIn: string) =>
        options.cache !== "proving" ||
        trust.mayServe({ step, ranIn }, { isAsked: options.to?.includes(step) ?? true });
      const units = await execute(root, {
        ...options,
        steps,
        input: source.input,
        cache: {
          runId: id,
          mayServe: (unit, { ranIn }) =>
            options.cache !== "off" && !isAfresh(unit) && isTrusted(unit.step, ranIn),
        },
        reuse: last && reusable(last, isAfresh),
        onStart: (name) => recorder.start(name),
        onUnit: (unit) => recorder.add(unit),
        onWarning: (warning) => record.warnings.push(warning),
      });
      record.durationMs = Math.round(performance.now() - startedMs);
      const changed = await tree?.finish() ?? [];
      if (changed.length > 0) record.changedFiles = changed.slice(0, LISTED_FILES);
      else record.tree = tree?.fingerprint;
      if (record.tree) keepManifest(root, tree!);
      await premises?.noteIn(record);
      conclude(record, units);
      trust.judge(record, units, own);
      recorder.finish(record);
      return { record, units };
    } finally {
      recorder.close();
    }
  });
}

/** The input of the case or the file that a caller has named, if any. The path is absolute. */
export function namedInput(
  { case: name, input: file }: { case?: string; input?: string },
  codeRoot: string,
): RunInput | undefined {
  if (name !== undefined && file !== undefined) {
    throw usageError("both a case and an input file were given", "Give one of them.");
  }
  if (name !== undefined) return { input: loadCase(codeRoot, name).input, case: name };
  return file === undefined ? undefined : { input: readInputFile(file) };
}

export function defaultInput(root: string): RunInput {
  if (!caseNames(root).includes(DEFAULT_CASE)) return { input: "{}" };
  return { input: loadCase(root, DEFAULT_CASE).input, case: DEFAULT_CASE };
}

export function inputOf(record: RunRecord, blobs: Blobs): RunInput {
  return { input: blobs.text(record.input), case: record.case };
}

/** Refuses a unit that no run of these steps can have. */
export function unitOf(steps: readonly PipelineStep[], name: string): UnitName {
  const unit = parseUnitName(name);
  if (stepNamed(steps, unit.step).each || unit.index === undefined) return unit;
  throw new StepwellError("UNKNOWN_UNIT", `there is no unit ${name}: the step has no \`each\``, {
    hint: `Name it as ${unit.step}.`,
  });
}

/** Tells whether a unit is the named one or comes after it. */
function fromHereOn(steps: readonly PipelineStep[], name: string): (unit: UnitName) => boolean {
  const from = unitOf(steps, name);
  const names = steps.map((step) => step.name);
  const later = new Set(names.slice(names.indexOf(from.step) + 1));
  return ({ step, index = 0 }) =>
    later.has(step) || (step === from.step && index >= (from.index ?? 0));
}

function runToResume(root: string, { source, from }: RunOptions): Run {
  const input = source && hashOf(source.input);
  for (const stored of storedRuns(root)) {
    if (stored.record.status === "running" || (input && stored.record.input !== input)) continue;
    const run = withUnits(stored);
    const { step, index } = parseUnitName(from!);
    const isComplete = run.record.steps.some(({ name, status }) =>
      name === step && status === "ok"
    );
    if (index !== undefined && isComplete) selectUnits(run, from!);
    return run;
  }
  const message = `there is no earlier run${source ? " on this input" : ""} to resume`;
  throw new StepwellError("UNKNOWN_RUN", message, { hint: "Run it once without --from." });
}

function reusable(
  { record, units }: Run,
  isAfresh: (unit: UnitName) => boolean,
): Map<string, UnitRecord> {
  const kept = units.filter((unit) => hasPassed(unit) && !isAfresh(unit));
  return new Map(kept.map((unit) => [unit.name, { ranIn: record.id, ...unit }]));
}

function conclude(record: RunRecord, units: readonly UnitRecord[]): void {
  for (const step of record.steps) {
    const own = units.filter((unit) => unit.step === step.name);
    const hasFailed = own.some(({ status }) => status === "failed");
    step.status = hasFailed ? "failed" : own.every(hasPassed) ? "ok" : "skipped";
  }
  record.counts = countUnits(units);
  const wasInterrupted = units.some(({ reason }) => reason?.code === "INTERRUPTED");
  record.status = wasInterrupted ? "interrupted" : units.every(hasPassed) ? "ok" : "failed";
}
