/** Runs a graph of steps: each as soon as those it needs have passed, a few units at a time. */
import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { errorCode } from "../../host/mod.ts";
import { ProcessTrees } from "../../process/process_trees.ts";
import type { Sandbox } from "../../process/sandbox/sandbox.ts";
import { definitionError, type PipelineStep } from "../definition/definition.ts";
import { formatUnitName, parseUnitName, type UnitName } from "../definition/graph.ts";
import { storePath } from "../layout.ts";
import { Blobs } from "../records/blobs.ts";
import { hasPassed, type Reason, type UnitRecord } from "../records/records.ts";
import { type CacheEntry, StepCache } from "./cache.ts";
import { type ProgressListener, ProgressTracker } from "./progress.ts";
import {
  fanOut,
  hashOfStdin,
  isFieldPath,
  joinOutputs,
  type Stdin,
  type StepOutput,
  withLineEnd,
} from "./step_input.ts";
import { runUnit, type UnitTools, type Verdict, withAssertions, withSnapshot } from "./unit.ts";

/** How a caller steers and watches a run. */
export interface Controls {
  /** How many commands run at once. Default: one per processor. */
  jobs?: number;
  signal?: AbortSignal;
  report?: ProgressListener;
  /** Hears what the commands print, as they do. */
  onPrint?(chunk: Uint8Array): void;
  /** Added to the environment of each command. */
  env?: Record<string, string>;
  sandbox?: Sandbox;
}

export interface Execution extends Controls {
  /** In running order, with all that they need. */
  steps: readonly PipelineStep[];
  /** JSON for the steps that need no other. */
  input: string;
  /** Expected outputs by unit. */
  snapshot?: ReadonlyMap<string, unknown>;
  /** Absent if the cache is not used. Results enter it only under the id of a recorded run. */
  cache?: { runId?: string; mayServe(unit: UnitName, entry: CacheEntry): boolean };
  /** Earlier results that stand in for units whose stdin is the same, by name. */
  reuse?: ReadonlyMap<string, UnitRecord>;
  /** Leaves out the other units of this unit's step. */
  only?: UnitName;
  onStart?(unit: string): void;
  onUnit?(unit: UnitRecord): void;
  onWarning?(warning: string): void;
}

/** Refuses steps whose JSONata does not parse, before anything has run. */
export async function checkExpressions(steps: readonly PipelineStep[]): Promise<void> {
  const expressions = steps.flatMap(({ each, assert }) =>
    each && !isFieldPath(each.expr) ? [each, ...assert] : assert
  );
  for (const { expr, line } of expressions) {
    const { checkSyntax } = await import("../values/expression.ts");
    try {
      checkSyntax(expr);
    } catch (error) {
      const hint = "Correct the expression. The language is described at docs.jsonata.org.";
      throw definitionError(line, `invalid JSONata: ${(error as Error).message}`, hint);
    }
  }
}

/** Gives the units in the order of the steps. The caller holds a lease. */
export function execute(root: string, execution: Execution): Promise<UnitRecord[]> {
  return new Executor(root, execution).run();
}

const INTERRUPTED: Verdict = {
  status: "skipped",
  reason: { code: "INTERRUPTED", message: "interrupted" },
};

class Executor {
  private readonly startedMs = performance.now();
  private readonly stopper = new AbortController();
  private readonly tools: UnitTools;
  private readonly limit;
  private readonly progress: ProgressTracker;
  /** Failures of stepwell's own, such as a full disk. */
  private readonly faults: unknown[] = [];

  constructor(private readonly root: string, private readonly execution: Execution) {
    const { signal } = this.stopper;
    const { env, sandbox, onPrint } = execution;
    setMaxListeners(0, signal);
    const trees = new ProcessTrees({ cwd: root, scratch: storePath(root, "leases"), env, sandbox });
    this.tools = { root, env, blobs: new Blobs(root), trees, signal, onPrint };
    this.limit = pLimit(execution.jobs ?? availableParallelism());
    this.progress = new ProgressTracker(execution.steps.length, execution.report);
  }

  async run(): Promise<UnitRecord[]> {
    const { steps, signal } = this.execution;
    const stop = () => this.stopper.abort();
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    const outputs = new Map<string, Promise<StepOutput>>();
    for (const step of steps) {
      const needs = Promise.all(step.needs.map((name) => outputs.get(name)!));
      const units = needs.then((ready) => this.guarded(() => this.runStep(step, ready)));
      outputs.set(step.name, units.then((units) => ({ step, units: units ?? [] })));
    }
    const finished = await Promise.all(outputs.values());
    signal?.removeEventListener("abort", stop);
    await this.tools.trees.close();
    if (this.faults.length > 0) throw this.faults[0];
    return finished.flatMap(({ units }) => units);
  }

  /** A fault winds the run up like an interruption, so that no process outlives the error. */
  private async guarded<T>(action: () => Promise<T>): Promise<T | undefined> {
    try {
      return await action();
    } catch (error) {
      this.faults.push(error);
      this.stopper.abort();
      return undefined;
    }
  }

  private async runStep(step: PipelineStep, needs: StepOutput[]): Promise<UnitRecord[]> {
    const whole = (verdict: Verdict) => [this.record({ step: step.name }, verdict)];
    if (this.tools.signal.aborted) return whole(INTERRUPTED);
    const blocker = needs.find(({ units }) => !units.every(hasPassed));
    if (blocker) {
      const message = `it needs ${blocker.step.name}, which did not pass`;
      return whole({ status: "skipped", reason: { code: "NEEDS", message } });
    }
    const stdins = await this.stdinsOf(step, needs);
    if (!Array.isArray(stdins)) return whole({ status: "failed", reason: stdins });
    const cache = await this.openCache(step);
    if (cache && !(cache instanceof StepCache)) return whole({ status: "failed", reason: cache });

    const { only } = this.execution;
    const tasks = stdins
      .map((stdin, index) => ({ step: step.name, index: step.each ? index : undefined, stdin }))
      .filter(({ index }) => only?.step !== step.name || (only.index ?? index) === index);
    this.progress.expect(tasks.length - 1);
    const units = await Promise.all(tasks.map(({ stdin, ...name }) => {
      const stdinHash = hashOfStdin(stdin);
      const task = { step, name, stdin, stdinHash, cache, key: cache?.keyFor(stdinHash) ?? "" };
      return this.limit(() => this.guarded(() => this.runTask(task)));
    }));
    await cache?.close();
    return [
      ...units.filter((unit) => unit !== undefined),
      ...this.missingUnits(step, stdins.length),
    ];
  }

  private async stdinsOf(step: PipelineStep, needs: StepOutput[]): Promise<Stdin[] | Reason> {
    const input = needs.length > 0
      ? joinOutputs(step, needs, this.tools.blobs)
      : this.execution.input;
    if (typeof input === "object") return input;
    if (!step.each || typeof input !== "string") return [input];
    const elements = await fanOut(step.each.expr, input);
    if (Array.isArray(elements) && elements.length === 0) {
      this.execution.onWarning?.(`${step.name}: \`each\` gave no element, so nothing ran`);
    }
    return elements;
  }

  private async openCache(step: PipelineStep): Promise<StepCache | Reason | undefined> {
    try {
      const cache = this.execution.cache && await StepCache.open(this.root, step);
      for (const pattern of cache?.unmatched ?? []) {
        this.execution.onWarning?.(`${step.name}: no file matches "${pattern}" in \`inputs\``);
      }
      return cache;
    } catch (error) {
      if (!errorCode(error)) throw error;
      return { code: "INPUT", message: `cannot read its inputs: ${(error as Error).message}` };
    }
  }

  private async runTask(task: Task): Promise<UnitRecord> {
    const { step, name, cache, key } = task;
    const { blobs, signal } = this.tools;
    if (signal.aborted) return this.record(name, INTERRUPTED);
    const startMs = this.elapsedMs();
    const earlier = this.earlierResult(task);
    if (!earlier) {
      this.execution.onStart?.(formatUnitName(name));
      this.progress.start(formatUnitName(name));
    }
    const result = earlier ?? await runUnit(step, withLineEnd(task.stdin), this.tools);
    const verdict = await withAssertions(result, step, blobs);
    const ranIn = this.execution.cache?.runId;
    if (ranIn && verdict.status === "ok") {
      const { output, outputBytes, log, tests } = verdict;
      cache?.put(key, { version: 1, output: output!, outputBytes, log, tests, ranIn });
    } else if (ranIn && verdict.status === "failed") {
      cache?.forget(key);
    }
    const expected = this.execution.snapshot?.get(formatUnitName(name));
    const compared = await withSnapshot(verdict, { step, blobs, expected });
    return this.record(name, { ...compared, stdin: task.stdinHash }, startMs);
  }

  private earlierResult({ name, stdinHash, cache, key }: Task): Verdict | undefined {
    const last = this.execution.reuse?.get(formatUnitName(name));
    const reused = last?.stdin === stdinHash ? last : undefined;
    const entry = cache?.get(key);
    const source = reused ?? (entry && this.execution.cache?.mayServe(name, entry) && entry);
    if (!source || !this.tools.blobs.has(source.output!)) return undefined;
    const { output, outputBytes, log, tests, ranIn } = source;
    const isUnbacked = entry?.output !== output || undefined;
    return { status: "cached", output, outputBytes, log, tests, ranIn, reused: isUnbacked };
  }

  /** The units that the snapshot expects of a step, and that it no longer has. */
  private missingUnits(step: PipelineStep, count: number): UnitRecord[] {
    const missing = Array.from(this.execution.snapshot?.keys() ?? [], parseUnitName).filter((
      unit,
    ) =>
      unit.step === step.name &&
      (step.each ? (unit.index ?? count) >= count : unit.index !== undefined)
    );
    this.progress.expect(missing.length);
    const message = "the snapshot expects this unit, but the step no longer has it";
    const verdict: Verdict = { status: "failed", reason: { code: "SNAPSHOT", message } };
    return missing.map((unit) => this.record(unit, verdict));
  }

  private record(name: UnitName, verdict: Verdict, startMs = this.elapsedMs()): UnitRecord {
    const durationMs = this.elapsedMs() - startMs;
    const unit = { name: formatUnitName(name), ...name, startMs, durationMs, ...verdict };
    this.execution.onUnit?.(unit);
    this.progress.finish(unit);
    return unit;
  }

  private elapsedMs(): number {
    return Math.round(performance.now() - this.startedMs);
  }
}

/** One unit, ready to run. */
interface Task {
  step: PipelineStep;
  name: UnitName;
  stdin: Stdin;
  stdinHash: string;
  cache: StepCache | undefined;
  key: string;
}
