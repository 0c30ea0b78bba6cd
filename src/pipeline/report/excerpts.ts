/** The outputs of a stored run, cut to a size that a reader can take in. */
import { StepwellError } from "../../base/error.ts";
import { tokenCost } from "../../base/tokens.ts";
import { Blobs } from "../records/blobs.ts";
import { outputOf, selectUnits } from "../records/outputs.ts";
import type { Run } from "../records/runs.ts";
import { abridge } from "../values/json.ts";
import { type UnitSummary, unitSummary } from "./summaries.ts";

const LAST_OUTPUT_CHARACTERS = 2000;
/** A larger last output is not even read. */
const LAST_OUTPUT_BYTES = 1024 * 1024;

/** What the last step of a run gave, if the run passed. */
export function lastOutput(
  root: string,
  run: Run,
): { lastStep?: string; output?: unknown; hint?: string } {
  if (run.record.status !== "ok") return {};
  const { name } = run.record.steps.at(-1)!;
  const hint = `The output of ${name} is cut. Query it with \`stepwell pipeline q\`.`;
  const { units } = selectUnits(run, name);
  const bytes = units.reduce((sum, unit) => sum + (unit.outputBytes ?? 0), 0);
  if (bytes > LAST_OUTPUT_BYTES) return { lastStep: name, hint };
  const { value, cut } = abridge(outputOf(run, name, new Blobs(root)), LAST_OUTPUT_CHARACTERS);
  return { lastStep: name, output: value, hint: cut ? hint : undefined };
}

/** A unit with its output and log, or a step with `each` with the list of its outputs. */
export function unitDetails(
  root: string,
  run: Run,
  { name, characters }: { name: string; characters: number },
): { unit?: UnitSummary; output: unknown; cut: boolean; log: string } {
  const blobs = new Blobs(root);
  const { units, isList } = selectUnits(run, name);
  const unit = isList ? undefined : units[0];
  const whole = isList || unit?.output ? outputOf(run, name, blobs) : undefined;
  const { value: output, cut } = abridge(whole, characters);
  const log = unit?.log ? blobs.text(unit.log) : "";
  return { unit: unit && unitSummary(unit), output, cut, log };
}

/** What JSONata finds in the output of a unit or a step, or `null` if nothing matches. */
export async function queryOutput(
  root: string,
  run: Run,
  { name, jsonata, tokens }: { name: string; jsonata: string; tokens: number },
): Promise<{ result: unknown; cut: boolean; hint?: string }> {
  const { evaluate, ExpressionError } = await import("../values/expression.ts");
  const found = await evaluate(jsonata, outputOf(run, name, new Blobs(root))).catch((error) => {
    if (!(error instanceof ExpressionError)) throw error;
    throw new StepwellError("QUERY_FAILED", `the query failed: ${error.message}`, {
      hint: "Correct the query. --explain shows the JSONata that a YAML query stands for.",
    });
  });
  const { value: result, cut } = abridge(found ?? null, tokens, tokenCost);
  const hint = "The result is cut. Narrow the query with where, select or limit.";
  return { result, cut, hint: cut ? hint : undefined };
}
