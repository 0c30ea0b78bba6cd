import { plural } from "../../base/words.ts";
import { loadPipeline } from "../../pipeline/definition/definition.ts";
import { suiteOf, writeJunit } from "../../pipeline/report/junit.ts";
import { runReport } from "../../pipeline/report/summaries.ts";
import { checkPipeline } from "../../pipeline/run/check.ts";
import { watchTree } from "../../pipeline/tree/tree.ts";
import { controlsOf } from "../../project/caller.ts";
import { givenPath } from "../context.ts";
import { optionalText, several, text } from "../params.ts";
import { definePipelineOperation, jobs, noCache, to } from "./pipeline_operation.ts";
import { renderRun } from "./rendering.ts";
import { fitting, runFailure } from "./replies.ts";

export const operation = definePipelineOperation({
  summary: "Run every case with its assertions and snapshot. A pass counts for a Check.",
  details:
    "Without cases it runs the pipeline once. The steps that it checks take a cached result " +
    "only if that was made on the present files. A step that another needs always runs, unless " +
    "it is `pure`.",
  examples: [
    "stepwell pipeline check",
    "stepwell pipeline check --to tests",
    "stepwell pipeline check --junit reports/pipeline.xml",
  ],
  effect: "run",
  interruptible: true,
  params: {
    case: several(text("Only these cases.", { placeholder: "NAME" })),
    to,
    junit: optionalText("Write a JUnit report to this file.", "FILE"),
    noCache,
    jobs,
  },

  async run(input, context) {
    const controls = controlsOf(context, input);
    const pipeline = loadPipeline(context.codeRoot);
    const runs = await checkPipeline(context.codeRoot, pipeline, {
      ...controls,
      cases: input.case?.length ? input.case : undefined,
      to: input.to?.length ? input.to : undefined,
      noCache: input.noCache,
    });
    const junit = input.junit && givenPath(input.junit, context);
    if (junit) {
      // Under `artifacts`, the report counts as one of the run's own writes.
      const watch = await watchTree(context.codeRoot, pipeline.artifacts);
      writeJunit(junit, runs.map(suiteOf));
      await watch.finish();
    }
    const reports = runs.map(runReport);
    const passed = reports.filter(({ status }) => status === "ok");
    const failed = reports.filter(({ status }) => status !== "ok");
    // Failures come first, so that a reply that is cut keeps them.
    const listed = fitting([...failed, ...passed], context);
    return { passed: passed.length, failed: failed.length, runs: listed, junit };
  },

  render({ passed, failed, runs, junit }, style) {
    const total = plural(passed + failed, runs[0]?.case ? "case" : "run");
    return [
      // Failures go last, where a terminal still shows them.
      ...[...runs.slice(failed), ...runs.slice(0, failed)].map((run) => renderRun(run, style)),
      (failed > 0 ? style.red(`${failed} of ${total} failed.`) : style.green(`${total} passed.`)) +
      (junit ? ` The JUnit report is in ${style.path(junit)}.` : ""),
    ].join("\n\n");
  },

  failure: ({ runs }) =>
    runFailure(runs.find(({ status }) => status === "interrupted") ?? runs[0]!),
});
