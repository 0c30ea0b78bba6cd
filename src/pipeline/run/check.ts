import { caseNames, loadCase } from "../definition/cases.ts";
import type { Pipeline } from "../definition/definition.ts";
import { parseUnitName } from "../definition/graph.ts";
import type { Run } from "../records/runs.ts";
import type { Controls } from "./execute.ts";
import { type RunOptions, runPipeline } from "./run.ts";

interface CheckOptions extends Controls, Pick<RunOptions, "to" | "isWatched"> {
  /** Default: every case. */
  cases?: readonly string[];
  noCache?: boolean;
}

/** Runs each case against its snapshot, or the pipeline once if it has no case. */
export async function checkPipeline(
  root: string,
  pipeline: Pipeline,
  { cases = caseNames(root), noCache, ...options }: CheckOptions = {},
): Promise<Run[]> {
  const cache = noCache ? "off" : "proving";
  if (cases.length === 0) {
    return [await runPipeline(root, pipeline, { ...options, cache, source: { input: "{}" } })];
  }

  const runs: Run[] = [];
  // A caller's progress must never go back, so it counts on from case to case.
  let earlier = 0;
  for (const { name, input, snapshot } of cases.map((name) => loadCase(root, name))) {
    const run = await runPipeline(root, pipeline, {
      ...options,
      cache,
      snapshot,
      source: { input, case: name },
      report: options.report && ((progress) =>
        options.report!({
          ...progress,
          message: `${name}: ${progress.message}`,
          done: earlier + progress.done,
          total: earlier + progress.total,
        })),
    });
    const expected = new Set(Array.from(snapshot.keys(), (unit) => parseUnitName(unit).step));
    for (const step of pipeline.steps) expected.delete(step.name);
    for (const step of expected) {
      run.record.warnings.push(`the snapshot of case ${name} names "${step}", which is no step`);
    }
    runs.push(run);
    earlier += run.units.length;
    if (run.record.status === "interrupted") break;
  }
  return runs;
}
