/** Runs checks on commits, each in a workspace that holds exactly its tree. */
import { StepwellError } from "../base/error.ts";
import { groupBy } from "../base/groups.ts";
import { treeOf } from "../git/commits.ts";
import { entriesIn } from "../git/listing.ts";
import { PYTHON_CACHE } from "../git/python_cache.ts";
import type { Pipeline } from "../pipeline/definition/definition.ts";
import { knownWithNeeds } from "../pipeline/definition/graph.ts";
import { adoptRun } from "../pipeline/records/adopt_run.ts";
import { Blobs } from "../pipeline/records/blobs.ts";
import { ranNoTest, type UnitRecord } from "../pipeline/records/records.ts";
import { firstFailureFor, type Run } from "../pipeline/records/runs.ts";
import { detailsOf } from "../pipeline/report/failure_text.ts";
import type { TestResult } from "../pipeline/results/test_result.ts";
import type { Controls } from "../pipeline/run/execute.ts";
import type { Workspace, Workspaces } from "../workspace/workspaces.ts";
import type { StepFailure, Trial } from "./evidence.ts";

export interface TrialRequest extends Controls {
  commit: string;
  pipeline: Pipeline;
  steps: readonly string[];
  /** Hears what `setup` prints. */
  onOutput?(text: string): void;
  /** Starts a run when its time has come. */
  schedule?<T>(run: () => Promise<T>): Promise<T>;
}

/** What one step showed on one tree. */
interface StepTrial extends Pick<Trial, "tests" | "trouble" | "notes"> {
  run?: string;
  failure?: StepFailure;
}

const LAST_LINES = 3;
/** Each holds the result of every test, and a night has many. */
const REMEMBERED = 200;
/** The old tests alone may well cover too little of the new code, or none of a new package. */
const TOO_FEW_TESTS =
  /no tests? (?:files |modules )?found|coverage\b.*\b(?:threshold|not (?:met|reached)|less than|does not meet)/i;

/** It remembers what each step showed on each tree, so that none runs there twice unasked. */
export class Trials {
  readonly #known = new Map<string, Promise<StepTrial>>();

  constructor(private readonly codeRoot: string, private readonly workspaces: Workspaces) {}

  async of(request: TrialRequest, { isAfresh = false } = {}): Promise<Trial> {
    const { commit, pipeline, steps } = request;
    const tree = await treeOf(this.codeRoot, commit);
    const all = [...new Set([...steps, ...knownWithNeeds(pipeline.steps, steps)])];
    const missing = all.filter((step) => isAfresh || !this.#known.has(`${tree} ${step}`));
    if (missing.length > 0) this.#start(tree, { ...request, steps: missing });
    try {
      const parts = await Promise.all(all.map((step) => this.#known.get(`${tree} ${step}`)!));
      return combined(new Map(all.map((step, at) => [step, parts[at]!])), steps);
    } catch (error) {
      // It has waited for a run that someone else had asked for, and has ended.
      if (missing.length === all.length || request.signal?.aborted) throw error;
      return await this.of(request, { isAfresh: true });
    }
  }

  #start(tree: string, request: TrialRequest): void {
    const { steps, schedule = (run) => run() } = request;
    for (const key of [...this.#known.keys()].slice(0, -REMEMBERED)) {
      if (!key.startsWith(tree)) this.#known.delete(key);
    }
    const shown = schedule(() => this.#run(request));
    for (const step of steps) {
      const key = `${tree} ${step}`;
      const part = shown.then((byStep) => byStep.get(step)!);
      part.catch(() => this.#known.get(key) === part && this.#known.delete(key));
      this.#known.set(key, part);
    }
  }

  async #run(request: TrialRequest): Promise<Map<string, StepTrial>> {
    const { commit, steps, signal, env, onOutput } = request;
    const refused: string[] = [];
    const onRefusal = (host: string) => void (refused.includes(host) || refused.push(host));
    try {
      const shown = await this.workspaces.use(
        commit,
        { signal, env, onOutput, onRefusal },
        (workspace) => this.#runIn(workspace, request),
      );
      for (const { failure } of shown.values()) if (failure) failure.refused = refused;
      return shown;
    } catch (error) {
      const isUnfit = error instanceof StepwellError &&
        ["SETUP_FAILED", "SUBMODULE_MISSING"].includes(error.code);
      if (!isUnfit) throw error;
      const [cause = "", ...details] = error.message.split("\n");
      const trouble = cause.replace(/:$/, "");
      const message = `could not run, since ${trouble}`;
      return new Map(
        steps.map((
          step,
        ) => [step, { failure: { step, message, details, refused }, trouble, notes: [] }]),
      );
    }
  }

  async #runIn(workspace: Workspace, request: TrialRequest): Promise<Map<string, StepTrial>> {
    const { commit, pipeline, steps, signal, jobs, report, onPrint } = request;
    const { root, env, sandbox, notes } = workspace;
    const { checkPipeline } = await import("../pipeline/run/check.ts");
    const to = steps.filter((name) => pipeline.steps.some((step) => step.name === name));
    const options = { to, signal, jobs, report, env, sandbox, noCache: true, isWatched: false };
    const runs = to.length > 0 ? await checkPipeline(root, pipeline, { ...options, onPrint }) : [];
    signal?.throwIfAborted();
    for (const { record } of runs) await adoptRun(record.id, { from: root, to: this.codeRoot });
    // It takes a look at every file, and matters only to a step that has passed.
    const hasAnyPassed = to.some((step) => !runs.some((run) => firstFailureFor(run, step)));
    const rewritten = hasAnyPassed ? await rewrittenIn(workspace, pipeline) : [];
    const shown = new Map<string, StepTrial>();
    for (const step of steps) {
      const part = stepTrial(step, { root, runs, rewritten });
      const trouble = part.failure && await troubleIn(step, { root, runs, commit });
      shown.set(step, { ...part, trouble, notes });
    }
    return shown;
  }
}

/** What runs in a person's folder have shown. `rewritten` has the tracked files that they changed. */
export function trialOf(
  { root, runs, rewritten = [] }: {
    root: string;
    runs: readonly Run[];
    rewritten?: readonly string[];
  },
  steps: readonly string[],
): Trial {
  const needed = runs.flatMap(({ record }) => knownWithNeeds(record.steps, steps));
  const parts = [...new Set([...steps, ...needed])]
    .map((step) => [step, stepTrial(step, { root, runs, rewritten })] as const);
  return combined(new Map(parts), steps);
}

function combined(parts: ReadonlyMap<string, StepTrial>, steps: readonly string[]): Trial {
  const asked = steps.map((step) => ({ step, ...parts.get(step)! }));
  const counted = [...parts.values()].filter(({ tests }) => tests);
  const byRun = groupBy(asked, ({ run }) => run);
  return {
    failures: asked.flatMap(({ failure }) => failure ?? []),
    runs: Array.from(byRun, ([id, own]) => ({ steps: own.map(({ step }) => step), id })),
    tests: counted.length > 0 ? counted.flatMap(({ tests }) => tests!) : undefined,
    trouble: asked.find(({ trouble }) => trouble)?.trouble,
    notes: [...new Set(asked.flatMap(({ notes }) => notes))],
  };
}

function stepTrial(
  step: string,
  { root, runs, rewritten }: { root: string; runs: readonly Run[]; rewritten: readonly string[] },
): StepTrial {
  const own = runs.filter(({ record }) => record.steps.some(({ name }) => name === step));
  const units = own.flatMap(({ units }) => units.filter((unit) => unit.step === step));
  const counted = units.flatMap(({ tests }) => tests && new Blobs(root).find(tests.results) || []);
  const tests = counted.length > 0
    ? counted.flatMap((text) => JSON.parse(text) as TestResult[])
    : undefined;
  const fails = (message: string, ...details: string[]) => ({ step, message, details });
  const failure = own.length === 0
    ? fails("is no step of the pipeline")
    : own.map((run) => failureIn(run, step)).find(Boolean) ??
      (units.length === 0
        ? { ...fails("ran no unit, because its `each` gave nothing"), isHarmless: true }
        : ranNoTest(units)
        ? { ...fails("ran no test"), isHarmless: true }
        : rewritten.length > 0
        ? {
          ...fails(
            `passed, but a step changed ${rewritten.slice(0, 10).join(", ")}`,
            "Commit what the step writes, or list it under `artifacts` in the pipeline.",
          ),
          isHarmless: true,
        }
        : undefined);
  return { run: own.at(-1)?.record.id, failure, tests, notes: [] };
}

/** Why the step, or one that it needs, did not pass in this run. */
export function failureIn(run: Run, step: string): StepFailure | undefined {
  const unit = firstFailureFor(run, step);
  if (!unit) return undefined;
  const { id, case: name } = run.record;
  const { tests, excerpt = "" } = unit;
  return {
    step,
    message: `failed${name ? ` in case ${name}` : ""} (${unit.name}: ${unit.reason?.message})`,
    details: detailsOf(unit, id),
    tests: tests?.failures.map(({ name }) => name),
    lastWords: excerpt.split("\n").slice(-LAST_LINES).join("\n"),
    isHarmless:
      tests?.failed === 0 && (tests.passed === 0 ? /no test/i : TOO_FEW_TESTS).test(excerpt) ||
      undefined,
  };
}

/** What made the step fail, if that was the machine and not the code. */
async function troubleIn(
  step: string,
  { root, runs, commit }: { root: string; runs: readonly Run[]; commit: string },
): Promise<string | undefined> {
  const unit = runs.map((run) => firstFailureFor(run, step)).find(Boolean);
  if (!unit?.reason) return undefined;
  const { code, message } = unit.reason;
  if (["TIMEOUT", "SIGNAL", "NOT_STARTED"].includes(code)) return `${unit.name}: ${message}`;
  const { environmentFault } = await import("../pipeline/results/environment_fault.ts");
  const paths = [...(await entriesIn(root, commit)).keys()];
  return environmentFault(outputOf(new Blobs(root), unit), paths);
}

function outputOf(blobs: Blobs, { output, log }: UnitRecord): { stdout: string; stderr: string } {
  const printed = output && blobs.value(output) as { stdout?: unknown } | null;
  const stdout = printed && typeof printed.stdout === "string" ? printed.stdout : "";
  return { stdout, stderr: log ? blobs.text(log) : "" };
}

async function rewrittenIn(
  { top, root, changedFiles }: Workspace,
  { artifacts }: Pipeline,
): Promise<string[]> {
  const changed = (await changedFiles()).filter((path) => !PYTHON_CACHE.test(path));
  if (changed.length === 0 || artifacts.length === 0) return changed;
  const matcher = await (await import("../pipeline/tree/listing.ts")).matcherFor(artifacts);
  const prefix = root === top ? "" : `${root.slice(top.length + 1)}/`;
  return changed.filter((path) =>
    !path.startsWith(prefix) || !matcher.ignores(path.slice(prefix.length))
  );
}
