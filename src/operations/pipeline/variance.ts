import { loadPipeline } from "../../pipeline/definition/definition.ts";
import type { VarianceReport } from "../../pipeline/records/variance_reports.ts";
import { measureVariance } from "../../pipeline/run/variance.ts";
import { controlsOf } from "../../project/caller.ts";
import type { Failure } from "../operation.ts";
import { integer, optional, optionalText } from "../params.ts";
import { definePipelineOperation, jobs } from "./pipeline_operation.ts";
import { sourceOf, sourceParams } from "./source.ts";
import { renderVerdict } from "./rendering.ts";
import { fitting, INTERRUPTED_EXIT_CODE } from "./replies.ts";
import { renderVariance } from "./show_variance.ts";

const DEFAULT_RUNS = 5;

export const operation = definePipelineOperation({
  summary: "Repeat a unit, uncached and on one input, and measure how much its output varies.",
  details: "It reports distinct outputs, agreement per path, the mean and standard deviation of " +
    "numbers, and each assertion's pass rate with a 95% Wilson interval. The input is that of " +
    "the latest run unless you name another.",
  examples: ['stepwell pipeline variance "summarize[0]" --runs 20', "stepwell pipeline variance"],
  effect: "run",
  interruptible: true,
  positionals: ["unit"],
  params: {
    unit: optionalText("A unit or a step. Default: the whole pipeline.", "UNIT"),
    runs: optional(integer(`Repetitions. Default: ${DEFAULT_RUNS}.`, { minimum: 2 })),
    ...sourceParams,
    jobs,
  },

  async run({ unit, runs = DEFAULT_RUNS, ...input }, context) {
    const options = {
      ...controlsOf(context, input),
      unit,
      runs,
      source: sourceOf(input, context),
    };
    const report = await measureVariance(context.codeRoot, loadPipeline(context.codeRoot), options);
    const units = fitting(report.units, context);
    const hint = units.length < report.units.length
      ? `Units are left out. See all with \`stepwell pipeline show-variance ${report.id}\`.`
      : undefined;
    return { ...report, units, hint };
  },

  render: (report, style) =>
    [renderVariance(report, style), ...renderVerdict(failureOf(report), style)].join("\n"),

  failure: failureOf,
});

/** A failed assertion is a finding here. Only having nothing to measure is a failure. */
function failureOf({ interrupted, runs, units }: VarianceReport): Failure | undefined {
  if (interrupted) {
    const message = `it was interrupted after ${runs} of its repetitions`;
    return {
      code: "INTERRUPTED",
      message,
      hint: "Run it again.",
      exitCode: INTERRUPTED_EXIT_CODE,
    };
  }
  const broken = units.find(({ samples }) => samples === 0);
  return broken && {
    code: "UNIT_FAILED",
    message: `${broken.name} never gave an output: ${broken.failures[0]?.message}`,
    hint: "See why with `stepwell pipeline run`.",
  };
}
