import { loadPipeline } from "../../pipeline/definition/definition.ts";
import { Blobs } from "../../pipeline/records/blobs.ts";
import { outputOf } from "../../pipeline/records/outputs.ts";
import { type Run, selectUnits } from "../../pipeline/records/runs.ts";
import { runPipeline } from "../../pipeline/run/run.ts";
import { abridge } from "../../pipeline/values/json.ts";
import { controlsOf } from "../../project/caller.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import { renderRun } from "./rendering.ts";
import { runFailure, runReport } from "./replies.ts";
import { jobs, noCache, sourceOf, sourceParams, to } from "./running.ts";

const OUTPUT_CHARACTERS = 2000;
/** A larger output is not even read for the reply. */
const OUTPUT_BYTES = 1024 * 1024;

export const operation = defineOperation({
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
  sharing: "none",
  envelope: true,
  interruptible: true,
  params: {
    from: optional(text(
      "Reuse the last run's input and earlier outputs; run this unit and all after it afresh.",
      { placeholder: "UNIT" },
    )),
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
    return { ...runReport(run), ...lastOutput(run, context.codeRoot) };
  },

  render: (result, style) => renderRun(result, style),
  failure: runFailure,
});

function lastOutput(
  run: Run,
  root: string,
): { lastStep?: string; output?: unknown; hint?: string } {
  if (run.record.status !== "ok") return {};
  const { name } = run.record.steps.at(-1)!;
  const hint = `The output of ${name} is cut. Query it with \`stepwell pipeline q\`.`;
  const bytes = selectUnits(run, name).units.reduce(
    (sum, unit) => sum + (unit.outputBytes ?? 0),
    0,
  );
  if (bytes > OUTPUT_BYTES) return { lastStep: name, hint };
  const { value, cut } = abridge(outputOf(run, name, new Blobs(root)), OUTPUT_CHARACTERS);
  return { lastStep: name, output: value, hint: cut ? hint : undefined };
}
