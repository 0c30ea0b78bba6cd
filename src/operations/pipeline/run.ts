import { loadPipeline } from "../../pipeline/definition/definition.ts";
import { lastOutput } from "../../pipeline/report/excerpts.ts";
import { runReport } from "../../pipeline/report/summaries.ts";
import { runPipeline } from "../../pipeline/run/run.ts";
import { controlsOf } from "../../project/caller.ts";
import { optionalText } from "../params.ts";
import { definePipelineOperation, jobs, noCache, to } from "./pipeline_operation.ts";
import { sourceOf, sourceParams } from "./source.ts";
import { renderRun } from "./rendering.ts";
import { runFailure } from "./replies.ts";

export const operation = definePipelineOperation({
  summary: "Run the pipeline and record each unit's output, log and assertions.",
  details: "Independent units run in parallel. The input is that of the case named `default`, or " +
    "`{}`, unless you name another. Ctrl-C ends every process and records the run as interrupted.",
  examples: [
    "stepwell pipeline run",
    "stepwell pipeline run --to tests",
    'stepwell pipeline run --from "summarize[2]"',
    "stepwell pipeline run --input question.json --jobs 8",
  ],
  effect: "run",
  interruptible: true,
  params: {
    from: optionalText(
      "Reuse the last run's input and earlier outputs; run this unit and all after it afresh.",
      "UNIT",
    ),
    to,
    ...sourceParams,
    noCache,
    jobs,
  },

  async run(input, context) {
    const controls = controlsOf(context, input);
    const run = await runPipeline(context.codeRoot, loadPipeline(context.codeRoot), {
      ...controls,
      source: sourceOf(input, context),
      from: input.from,
      to: input.to?.length ? input.to : undefined,
      cache: input.noCache ? "off" : "on",
    });
    return { ...runReport(run), ...lastOutput(context.codeRoot, run) };
  },

  render: (result, style) => renderRun(result, style),
  failure: runFailure,
});
