import { isObject } from "../../base/json.ts";
import { formatDuration } from "../../base/words.ts";
import { loadRun } from "../../pipeline/records/runs.ts";
import { unitDetails } from "../../pipeline/report/excerpts.ts";
import { describeFailure } from "../../pipeline/report/failure_text.ts";
import { runSummary } from "../../pipeline/report/summaries.ts";
import { flag } from "../params.ts";
import { definePipelineOperation, runParam, unitParam } from "./pipeline_operation.ts";
import { indented, printable, renderStatus } from "./rendering.ts";

const OUTPUT_CHARACTERS = 100_000;

export const operation = definePipelineOperation({
  summary: "Show a unit's output, log and assertions.",
  details: "For a step with `each` it shows the list of its units' outputs.",
  examples: ["stepwell pipeline show tests", 'stepwell pipeline show "summarize[2]" previous'],
  effect: "read",
  positionals: ["unit", "run"],
  params: {
    unit: unitParam,
    run: runParam,
    full: flag("Do not cut a large output."),
  },

  run({ unit: name, run: runName, full }, { codeRoot }) {
    const run = loadRun(codeRoot, runName);
    const characters = full ? Infinity : OUTPUT_CHARACTERS;
    return {
      run: runSummary(run.record),
      name,
      ...unitDetails(codeRoot, run, { name, characters }),
    };
  },

  render({ run, name, unit, output, cut, log }, style) {
    const state = unit
      ? ` ${renderStatus(unit.status, style)} ${formatDuration(unit.durationMs)}`
      : "";
    const section = (title: string, lines: string[]) =>
      lines.length > 0 ? ["", style.bold(title), ...indented(lines, 2)] : [];
    const linesOf = (text: string) => text === "" ? [] : text.trimEnd().split(/\r?\n/);
    const isText = isObject(output) && Object.keys(output).join() === "stdout" &&
      typeof output.stdout === "string";
    const passed = unit?.assertions?.filter(({ passed }) => passed) ?? [];
    return [
      `${style.bold(name)}${state}  ${style.dim(`run ${run.id}`)}`,
      ...unit?.reason ? [printable(unit.reason.message)] : [],
      ...section("Failed", unit ? describeFailure({ ...unit, excerpt: undefined }) : []),
      ...section("Passed", passed.map((assertion) => assertion.name)),
      ...section(
        "Output",
        linesOf(isText ? output.stdout as string : JSON.stringify(output, null, 2) ?? ""),
      ),
      ...cut
        ? [style.dim("The output is cut. Add --full, or query it with `stepwell pipeline q`.")]
        : [],
      ...section("Log", linesOf(log)),
    ].join("\n");
  },
});
